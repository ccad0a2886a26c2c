"""Set up the example projects outside the checkout."""

import shutil

import yaml

from builds import PROJECT, Warehouse


class Example(Warehouse):
    """Builds with SEG_DATABASE naming a user's own warehouse, which no example may open."""

    @property
    def database(self):
        (profile,) = yaml.safe_load((self.project / "profiles.yml").read_text()).values()
        return self.project / profile["outputs"]["duckdb"]["path"]

    def start(self, *flags, environment=None, **settings):
        theirs = {"SEG_DATABASE": str(self.folder / "no such folder" / "shop.duckdb")}
        return super().start(*flags, environment=theirs | (environment or {}), **settings)


def copy_example(name, folder):
    """An example in a folder of its own, after `dbt deps`."""
    leftovers = ("dbt_packages", "target", "logs", "package-lock.yml", "*.duckdb*")
    example = PROJECT / "examples" / name
    shutil.copytree(example, folder, ignore=shutil.ignore_patterns(*leftovers), dirs_exist_ok=True)
    packages = yaml.safe_load((example / "packages.yml").read_text())
    for package in packages["packages"]:
        package["local"] = str((example / package["local"]).resolve())
    (folder / "packages.yml").write_text(yaml.safe_dump(packages))
    return Example(folder, project=folder).build("--warn-error", command="deps")
