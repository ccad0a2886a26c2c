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


def hide_library(example, installed):
    """Makes the library unimportable in the example's builds, which see these versions of it."""
    # A dbt-duckdb plugin runs in dbt's process before any model, so it can hide the real library.
    (example.project / "other_library.py").write_text(
        "import importlib.metadata, sys, types\n"
        "from dbt.adapters.duckdb.plugins import BasePlugin as Plugin\n"
        "real = importlib.metadata.distributions\n"
        f"found = [types.SimpleNamespace(version=version) for version in {installed}]\n"
        "importlib.metadata.distributions = lambda **query: (\n"
        "    found if query.get('name') == 'dbt-segmentation' else real(**query)\n"
        ")\n"
        # Neither dbt nor DuckDB brings numpy or pandas, so they go missing with the library.
        "for name in list(sys.modules):\n"
        "    if name.split('.')[0] in ('numpy', 'pandas', 'pyarrow'):\n"
        "        sys.modules[name] = None\n"
        "sys.modules.update(dict.fromkeys(['dbt_segmentation', 'numpy', 'pandas', 'pyarrow']))\n"
    )
    with (example.project / "profiles.yml").open("a") as profile:
        profile.write("      module_paths: [.]\n      plugins: [{module: other_library}]\n")
