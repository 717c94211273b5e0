"""`stonecount-train`, which trains networks in KataGo's format with PyTorch. The command is its only interface."""
