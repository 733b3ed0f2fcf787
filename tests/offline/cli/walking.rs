//! Which files `render` and `check` read. `tests/hosts/repository.rs` compares that with kpt.

use super::fixtures::{KPTFILE, WEB, call, config_map, directory, findings, names, write};

#[test]
fn a_parents_krmignore_hides_nothing_of_a_sub_package() {
    let files = directory(&[
        ("Kptfile", KPTFILE),
        (".krmignore", "x.yaml\nvendor/\n"),
        ("x.yaml", &config_map("hidden")),
        ("sub/Kptfile", KPTFILE),
        ("sub/x.yaml", &config_map("sub")),
        ("vendor/a.yaml", &config_map("hidden-too")),
        ("vendor/deep/Kptfile", KPTFILE),
        ("vendor/deep/a.yaml", &config_map("deep")),
    ]);
    assert_eq!(names(&call(&files, "render .")), ["ConfigMap/sub", "ConfigMap/deep"]);
}

#[test]
fn outside_packages_a_krmignore_is_read_as_git_would_and_hidden_entries_are_passed_over() {
    let files = directory(&[
        (".krmignore", "\u{feff}fixtures/\r\na/**/x.yaml\r\ny.yaml\r\n"),
        (".old.yaml", &config_map("hidden")),
        ("a/.krmignore", "z.yaml\n"),
        ("a/b/c/x.yaml", &config_map("deep")),
        ("a/z.yaml", &config_map("nested")),
        ("app/Kptfile", KPTFILE),
        ("app/y.yaml", &config_map("kept")),
        ("fixtures/Kptfile", KPTFILE),
        ("fixtures/a.yaml", &config_map("fixture")),
    ]);
    assert_eq!(names(&call(&files, "render .")), ["ConfigMap/kept"]);
}

#[test]
fn hidden_resources_of_a_package_count_and_other_tools_files_do_not() {
    let workflow = "jobs: {test: {run: 'echo apiVersion: v1'}}\n";
    let files = directory(&[
        ("Kptfile", KPTFILE),
        (".w.yaml", WEB),
        (".config/a.yaml", &config_map("a")),
        (".devcontainer/devcontainer.json", "// a comment\n{\"a\": [}"),
        (".gitlab-ci.yml", workflow),
        (".github/workflows/ci.yaml", workflow),
        (".github/broken.yaml", "apiVersion: ["),
        (".git/broken.yaml", "apiVersion: ["),
    ]);
    let run = call(&files, "render .");
    assert_eq!((names(&run), run.stderr.as_str()), (vec!["ConfigMap/a".into(), "Deployment/web".into()], ""));
    write(files.path(), ".w.yaml", format!("{WEB}  port: [\n"));
    assert!(findings(&files, ".")[0].starts_with("unreadable-file .w.yaml"));
}

#[test]
fn an_unreadable_krmignore_is_an_error() {
    let spoilers: [(&str, &[u8]); 2] = [(".krmignore/x", b""), (".krmignore", b"\xff\xfea\0\n\0")];
    for ((name, content), kptfile) in spoilers.into_iter().flat_map(|it| [(it, "Kptfile"), (it, "other/Kptfile")]) {
        let files = directory(&[(kptfile, KPTFILE), ("web.yaml", WEB)]);
        write(files.path(), name, content);
        let run = call(&files, "render .");
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
        assert!(run.stderr.starts_with("error: cannot read ./.krmignore: "), "{}", run.stderr);
    }
}

#[test]
fn directories_nested_too_deep_are_refused() {
    let files = directory(&[(&format!("{}web.yaml", "d/".repeat(200)), WEB)]);
    assert_eq!(names(&call(&files, "render .")), ["Deployment/web"]);
    write(files.path(), &format!("{}web.yaml", "d/".repeat(201)), WEB);
    let run = call(&files, "check .");
    assert!(run.code == 1 && run.stderr.contains("nested more than 200 deep"), "{}", run.stderr);
}

#[cfg(unix)]
mod links {
    use tempfile::TempDir;

    use super::*;

    fn link(files: &TempDir, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, files.path().join(name)).unwrap();
    }

    #[test]
    fn a_dangling_link_matters_only_if_it_is_named_like_a_resource() {
        let files = directory(&[("Kptfile", KPTFILE), ("web.yaml", WEB), (".krmignore", "listed.yaml\n")]);
        for name in ["result", ".#web.yaml", "listed.yaml"] {
            link(&files, name, "nowhere");
        }
        assert_eq!(names(&call(&files, "render .")), ["Deployment/web"]);
        link(&files, "db.yaml", "nowhere");
        assert!(call(&files, "render .").stderr.starts_with("error: cannot read ./db.yaml"));
    }

    #[test]
    fn loops_lead_nowhere_whether_listed_or_not() {
        let files = directory(&[("app/web.yaml", WEB), ("app/.krmignore", "listed\n"), ("beside.yaml", "[")]);
        for (name, target) in [("app/listed", "."), ("app/here", "."), ("app/up", ".."), ("app/itself", "itself")] {
            link(&files, name, target);
        }
        assert_eq!(names(&call(&files, "render app")), ["Deployment/web"]);
    }

    /// A walk that took every way would not end.
    #[test]
    fn a_directory_is_read_once_however_many_links_lead_to_it() {
        let files = directory(&[("60/web.yaml", WEB)]);
        for level in 0..60 {
            write(files.path(), &format!("{level}/notes.txt"), "");
            for name in ["a", "b"] {
                link(&files, &format!("{level}/{name}"), &format!("../{}", level + 1));
            }
        }
        assert_eq!(names(&call(&files, "render .")), ["Deployment/web"]);
        assert_eq!(names(&call(&files, "render 42")), ["Deployment/web"]);
    }

    #[test]
    fn a_file_that_two_packages_link_to_is_checked_in_each() {
        let faulty = format!("{WEB}  replica: 2\n");
        let files = directory(&[("dev/Kptfile", KPTFILE), ("prod/Kptfile", KPTFILE), ("web.yaml", &faulty)]);
        link(&files, "dev/web.yaml", "../web.yaml");
        link(&files, "prod/web.yaml", "../web.yaml");
        assert_eq!(findings(&files, "dev prod"), ["unknown-field dev/web.yaml:10", "unknown-field prod/web.yaml:10"]);
    }
}
