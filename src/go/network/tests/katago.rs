//! Finds and runs the KataGo that `STONECOUNT_TEST_KATAGO` names: the prefix of conda-forge's package.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const MODELS: &str = "etc/conda/test-files/katago/0/cpp/tests/models";
const CONFIG: &str = "logToStderr=false\nlogAllGTPCommunication=false\nlogSearchInfo=false\nrules=chinese\n\
                      numSearchThreads=1\nmaxVisits=1\nnnCacheSizePowerOfTwo=8\nnnMutexPoolSizePowerOfTwo=4\n";

pub struct KataGo(PathBuf);

impl KataGo {
    /// Says so if there is none. Under CI that is a failure.
    pub fn find() -> Option<KataGo> {
        super::needs::katago().map(KataGo)
    }

    pub fn test_model(&self, name: &str) -> PathBuf {
        self.0.join(MODELS).join(name)
    }

    pub fn b28(&self) -> PathBuf {
        self.0.join("var/katago/weights/kata1-b28c512nbt-s8209287936-d4596492266.bin.gz")
    }

    /// The answer to each `kata-raw-nn` among `commands`, as one line. Every command must succeed.
    pub fn answers(&self, model: &Path, commands: &[String]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("gtp.cfg"), CONFIG).unwrap();
        fs::write(folder.path().join("commands"), commands.join("\n") + "\n").unwrap();
        let mut katago = Command::new(self.0.join("bin/katago"));
        katago.args(["gtp", "-config", "gtp.cfg", "-model"]).arg(model).current_dir(folder.path());
        let output = katago.stdin(File::open(folder.path().join("commands")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let replies: Vec<_> = text.split("\n\n").map(str::trim).filter(|reply| !reply.is_empty()).collect();
        assert_eq!(replies.len(), commands.len());
        let answer = |(command, reply): (&String, &str)| {
            let words = reply.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {reply}")).split_whitespace();
            command.starts_with("kata-raw-nn").then(|| words.collect::<Vec<_>>().join(" "))
        };
        commands.iter().zip(replies).filter_map(answer).collect()
    }
}
