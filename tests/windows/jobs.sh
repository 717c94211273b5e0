#!/usr/bin/env bash
# Usage: jobs.sh WINDOWS_EXE LINUX_COMMAND
# Runs the main jobs under Wine, in the current folder, and compares the results with those on Linux.
set -euo pipefail
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
cp "$1" stonecount.exe
linux=$2
windows() { wine stonecount.exe "$@"; }
same() { cmp <(windows "$@" || echo failed) <("$linux" "$@"); }
fails_with() {
    local status=0
    windows "${@:2}" > /dev/null 2> message || status=$?
    [ "$status" = "$1" ]
}

echo "counting"
"$linux" gen 60000 -o dump.txt
same dump.txt
same dump.txt --no-mmap --summary
cmp <(cat dump.txt | windows) <("$linux" dump.txt)
cmp <(windows "Z:${PWD//\//\\}\\dump.txt") <("$linux" dump.txt)
head -c 1000000 dump.txt > cut.txt
fails_with 1 cut.txt

echo "folders, wildcards and archives"
mkdir -p "棋譜/b"
echo '(;SZ[9]PB[Åsa];B[ee];W[cc];B[gc])' > "棋譜/a.sgf"
echo '(;SZ[9];B[dd])' | tee "棋譜/b/c.sgf" > "棋譜/d.sgf"
tar czf games.tar.gz "棋譜"
same "棋譜" games.tar.gz --meta --format csv
cmp <(windows '棋譜\*.sgf' --format csv) <("$linux" 棋譜/*.sgf --format csv)

echo "stored files"
for ending in stones stones.zst npy games; do
    input=$([ $ending = games ] && echo "棋譜" || echo dump.txt)
    windows convert "$input" -o "windows.$ending"
    "$linux" convert "$input" -o "linux.$ending"
    cmp "windows.$ending" "linux.$ending"
    same "linux.$ending" --summary
done

echo "no file is lost"
windows dump.txt -o rows.csv
windows dump.txt -o rows.csv
cp rows.csv whole.csv
fails_with 1 cut.txt -o rows.csv
cmp rows.csv whole.csv
ln dump.txt link.txt
for name in dump.txt DUMP.TXT '.\link.txt'; do fails_with 2 dump.txt -o "$name"; done
windows dump.txt -o NUL
[ -z "$(find . -name '.stonecount-*')" ]

echo "GTP with a network, and a match"
printf 'loadsgf 棋譜\\a.sgf\r\ngenmove w\r\nfinal_score\r\n' | windows go gtp --visits 20 > replies
[ "$(grep -c '^= ' replies)" = 3 ]
windows go match '.\stonecount.exe go gtp --visits 2' '"stonecount.exe" go gtp --level 1' --size 9 --games 2 > report
grep -q 'first wins [0-9.]* of 2' report
[ "$(grep -c '+F' report || true)" = 0 ]
[ "$("$linux" match-1 | grep -c '^Case')" = 2 ]
