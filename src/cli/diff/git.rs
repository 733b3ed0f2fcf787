//! Copies the merge base into a temporary directory. It writes nothing to the repository, and runs none of its filters.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub(super) struct Base {
    /// The counterpart of the current directory.
    pub directory: PathBuf,
    _root: TempDir,
}

const LINK: &str = "120000";

fn git(arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(arguments).env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
    command
}

/// What it prints, or else its complaint.
fn ask(arguments: &[&str]) -> Result<Result<String, String>> {
    let output = git(arguments).output().context("`--base` needs `git`, which can't be started")?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

impl Base {
    pub(super) fn check_out(revision: &str) -> Result<Self> {
        let prefix = ask(&["rev-parse", "--show-prefix"])?
            .or_else(|cause| bail!("`--base` only works in a Git repository: {cause}"))?;
        let Ok(commit) = ask(&["merge-base", "--end-of-options", revision, "HEAD"])? else {
            ensure!(
                ask(&["rev-parse", "--is-shallow-repository"])?.as_deref() != Ok("true"),
                "this shallow clone lacks the merge base of `{revision}` and HEAD; run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
            );
            bail!("`{revision}` is no revision that shares history with HEAD; correct it, or fetch it");
        };
        let listing = ask(&["ls-tree", "-r", "-z", "--full-tree", &commit])?
            .or_else(|cause| bail!("cannot list the base: {cause}"))?;
        let root = tempfile::tempdir().context("cannot make a temporary directory")?;
        let place = root.path().canonicalize()?;
        // This marks where the repository ends.
        fs::create_dir(place.join(".git"))?;
        fs::create_dir_all(place.join(&prefix))?;
        write_files(&listing, &place).context("cannot copy the base")?;
        Ok(Self { directory: place.join(prefix), _root: root })
    }
}

fn write_files(listing: &str, root: &Path) -> Result<()> {
    let entries = listing.split('\0').filter_map(|line| {
        let (header, path) = line.split_once('\t')?;
        let [mode, "blob", id] = header.split(' ').collect::<Vec<_>>()[..] else { return None };
        let is_inside = Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")));
        is_inside.then_some((mode, id, path))
    });
    // Links come last, so that no file is written through one.
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(mode, ..)| *mode == LINK);

    let mut child = git(&["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut requests, answers) = child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
    let mut answers = BufReader::new(answers);
    for (mode, id, path) in entries {
        requests.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
        let size: u64 =
            size.with_context(|| format!("this clone lacks the content of {path}; fetch it without a filter"))?;
        write_file(&root.join(path), mode, &mut answers.by_ref().take(size))?;
        answers.read_line(&mut header)?;
    }
    drop(requests);
    child.wait()?;
    Ok(())
}

fn write_file(path: &Path, mode: &str, content: &mut impl Read) -> Result<()> {
    ensure!(mode != LINK || !path.ancestors().any(Path::is_symlink), "a link lies inside another");
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    {
        if mode == LINK {
            return Ok(std::os::unix::fs::symlink(std::io::read_to_string(content)?, path)?);
        }
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if mode == "100755" { 0o700 } else { 0o600 });
    }
    std::io::copy(content, &mut options.write(true).create(true).truncate(true).open(path)?)?;
    Ok(())
}
