"""The run's git branch: one commit for each kept change, and nothing in it but artifacts."""

import os
import tempfile
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from signalforge_lab.tuner.git import IDENTITY, ask_git, git
from signalforge_lab.tuner.project import Files, Project
from signalforge_lab.tuner.workspace import remove


class History(BaseModel, frozen=True):
    """Commits are built from objects alone, so no index, work tree or HEAD of the user's moves."""

    repository: Path
    branch: str
    prefix: str = ""
    """The path from the repository's top to the project's root."""
    head: str | None = None

    @classmethod
    def begin(cls, project: Project, artifacts: Files, branch: str, private: Path) -> Self:
        """Branch from the user's HEAD if that is safe, or else start a repository at `private`."""
        root = project.root
        head = ask_git(root, "rev-parse", "--verify", "HEAD")
        paths = b"\0".join(map(os.fsencode, artifacts))
        # What the user keeps out of git must not reach a branch that `git push --all` would send.
        ignored = ask_git(root, "check-ignore", "--stdin", "-z", stdin=paths)
        if head and not ignored and _is_writable(root):
            top = Path(git(root, "rev-parse", "--show-toplevel"))
            prefix = git(root, "rev-parse", "--show-prefix")
            history = cls(repository=top, branch=branch, prefix=prefix, head=head)
        else:
            git(private.parent, "init", "--quiet", "--template=", str(private))
            git(private, "symbolic-ref", "HEAD", "refs/heads/unborn")
            history = cls(repository=private, branch=branch)
        return history.commit({}, artifacts, "Start from the artifacts as they stand", root)

    @classmethod
    def of_copy(cls, copy: Path, branch: str, private: Path) -> Self:
        """A history with no past and no link to the user's: one commit of what the copy holds."""
        git(private.parent, "init", "--quiet", "--template=", str(private))
        git(private, f"--work-tree={copy}", "add", "--all")
        tree = git(private, "write-tree")
        head = git(private, "commit-tree", "--no-gpg-sign", "-m", "The project as it stands", tree)
        return cls(repository=private, branch=branch, head=head)

    def commit(self, old: Files, new: Files, message: str, root: Path) -> Self:
        """The history with `new` on top of `old`. The branch does not move until `publish`."""
        if new == old:
            return self
        entries = []
        for path, content in new.items() - old.items():
            name = self.prefix + path
            mode = "100755" if os.access(root / path, os.X_OK) else "100644"
            blob = self._git("hash-object", "-w", "--stdin", f"--path={name}", stdin=content)
            entries.append(f"{mode} {blob}\t{name}\0")
        for path in old.keys() - new.keys():
            entries.append(f"0 {'0' * len(self.head or '')}\t{self.prefix}{path}\0")
        with tempfile.TemporaryDirectory() as scratch:
            index = Path(scratch, "index")
            self._git("read-tree", self.head or "--empty", index=index)
            listing = os.fsencode("".join(entries))
            self._git("update-index", "-z", "--index-info", stdin=listing, index=index)
            tree = self._git("write-tree", index=index)
        if self.head and tree == self._git("rev-parse", f"{self.head}^{{tree}}"):
            return self
        parent = ["-p", self.head] if self.head else []
        head = self._git("commit-tree", "--no-gpg-sign", *parent, tree, stdin=message.encode())
        return self.model_copy(update={"head": head})

    def is_intact(self) -> bool:
        return ask_git(self.repository, "cat-file", "-e", str(self.head)) is not None

    def publish(self) -> None:
        """git declines to move a branch that the user has checked out, which is as it should be."""
        ask_git(self.repository, "branch", "--force", self.branch, str(self.head))

    def withdraw(self) -> bool:
        """Delete the branch, unless the user has it checked out or has committed to it."""
        tip = ask_git(self.repository, "rev-parse", "--verify", f"refs/heads/{self.branch}")
        if tip is None:
            return True
        ours = ask_git(self.repository, "merge-base", tip, str(self.head)) == tip
        return ours and ask_git(self.repository, "branch", "-D", self.branch) is not None

    def lend(self, root: Path) -> None:
        """Make the copy at `root` a work tree on this branch, in a repository of its own.

        A linked worktree would share the user's refs, stash, hooks and remotes, and a coding agent
        uses all of those. This one borrows their objects, and is thrown away after each proposal.
        """
        remove(root / ".git")
        objects = self._git("rev-parse", "--git-path", "objects")
        shallow = self.repository / self._git("rev-parse", "--git-path", "shallow")
        form = "sha1" if len(str(self.head)) == 40 else "sha256"
        git(root, "init", "--quiet", "--template=", f"--object-format={form}", "-b", self.branch)
        (root / ".git/objects/info/alternates").write_bytes(bytes(self.repository / objects))
        if shallow.exists():
            (root / ".git/shallow").write_bytes(shallow.read_bytes())
        with (root / ".git/config").open("a") as config:
            config.write(f"[user]\nname = {IDENTITY['user.name']}\n")
            config.write(f"email = {IDENTITY['user.email']}\n")
        git(root, "update-ref", "HEAD", str(self.head))
        if self.prefix:
            # The copy is one folder of the repository, so its commit must be of that folder.
            tree = f"{self.head}:{self.prefix}"
            start = git(root, "commit-tree", "--no-gpg-sign", "-m", "The incumbent", tree)
            git(root, "update-ref", "HEAD", start)
        git(root, "read-tree", "HEAD")

    def _git(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> str:
        return git(self.repository, *arguments, stdin=stdin, index=index)


def _is_writable(root: Path) -> bool:
    return os.access(root / git(root, "rev-parse", "--git-path", "objects"), os.W_OK)
