"""Real repositories, and real runs in them, for the tests of measuring."""

import os
import subprocess

IDENTITY = {
    "GIT_AUTHOR_NAME": "Dana Developer",
    "GIT_AUTHOR_EMAIL": "dana@example.com",
    "GIT_AUTHOR_DATE": "2020-01-01T12:00:00Z",
    "GIT_COMMITTER_NAME": "Dana Developer",
    "GIT_COMMITTER_EMAIL": "dana@example.com",
    "GIT_COMMITTER_DATE": "2020-01-01T12:00:00Z",
}


def shell(command, folder, check=True):
    """Return what a real shell prints for a command, standard error included."""
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=os.environ | IDENTITY | {"RTK_SUPPRESS_HOOK_WARNING": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert not check or done.returncode == 0, done.stdout
    return done.stdout


def rewrite(command, folder):
    """Return what rtk's hook would run instead, which is the command itself if it has nothing."""
    done = subprocess.run(
        ["rtk", "rewrite", command], cwd=folder, capture_output=True, text=True, check=False
    )
    return done.stdout.strip() if done.returncode in (0, 3) else command


def configure_rtk(home, toml):
    (home / ".config/rtk").mkdir(parents=True, exist_ok=True)
    (home / ".config/rtk/config.toml").write_text(toml)


def make_project(folder, commits=30):
    """A clone with remote branches, a history, small source files and one uncommitted change."""
    origin = folder.with_name(f"{folder.name}-origin")
    (origin / "src").mkdir(parents=True)
    (origin / "README.md").write_text("".join(f"line {number} of the notes\n" for number in range(300)))
    shell(
        f'git init -q -b main && for n in $(seq {commits}); do echo "value = $n" > src/part$n.py'
        ' && git add . && git commit -qm "Add part $n"; done'
        " && git branch feature/search && git branch release/one",
        origin,
    )
    shell(f"git clone -q {origin.name} {folder.name}", folder.parent)
    (folder / "src/part1.py").write_text("value = 'changed'\n")
    return folder


def snapshot(folder):
    """Every file's content and time, to show that nothing was written."""
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }
