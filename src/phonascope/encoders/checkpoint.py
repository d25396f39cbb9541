"""Finding a pretrained encoder's files: in a folder, in the hub's cache, or by downloading them once."""

import hashlib
import pickle
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import huggingface_hub as hub
from huggingface_hub import constants
from safetensors import SafetensorError, safe_open

from phonascope.encoders import architecture
from phonascope.errors import PhonascopeError
from phonascope.files import atomic

if TYPE_CHECKING:
    import torch

WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
DIGEST_PREFIX = "sha256-"
REHASH_BYTES = 1 << 24  # smaller files are hashed every time


class Checkpoint(NamedTuple):
    """A whole, supported encoder on this machine."""

    folder: Path
    revision: str  # the hub's commit, or a digest of a folder's config and weights
    layers: int  # transformer layers; the hidden states are numbered from 0 to `layers`


def fetch(model: str, revision: str | None) -> Checkpoint:
    """Find and check `model`, a hub name or a folder. The network is used only for what the cache lacks."""
    folder = Path(model).expanduser()
    is_local = folder.is_dir()
    try:
        if not is_local:
            if folder.is_absolute() or model.startswith(".") or (revision or "").startswith(DIGEST_PREFIX):
                raise PhonascopeError("there is no such folder; put the checkpoint there, or correct `model`")
            folder = _cached(model, revision) or _download(model, revision)
        config = architecture.read_config(folder)
        architecture.check_shapes(config, {key: shape for path in _weights(folder) for key, shape in _shapes(path)})
        exact = _folder_revision(folder, revision) if is_local else folder.name
    except PhonascopeError as error:
        raise PhonascopeError(f"the encoder {model!r} cannot be used: {error}") from error
    return Checkpoint(folder.resolve(), exact, config["num_hidden_layers"])


def load_weights(folder: Path) -> dict[str, "torch.Tensor"]:
    """The stored tensors under their bare names, mapped from the disk and not read until they are used."""
    stored = {name: tensor for path in _weights(folder) for name, tensor in _load(path).items()}
    return {architecture.bare_name(name): tensor for name, tensor in stored.items() if "decoder." not in name}


def _first(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _shards(path: Path) -> list[Path]:
    """The files that an index names, or else `path` itself."""
    if path.suffix != ".json":
        return [path]
    return [path.parent / name for name in sorted(set(architecture.read_json(path).get("weight_map", {}).values()))]


def _weights(folder: Path) -> list[Path]:
    if path := _first(folder, WEIGHT_FILES):
        return _shards(path)
    raise PhonascopeError(f"it has none of {', '.join(WEIGHT_FILES)}; use a PyTorch checkpoint")


def _load(path: Path) -> dict[str, "torch.Tensor"]:
    import torch
    from safetensors.torch import load_file

    if path.suffix == ".safetensors":
        return load_file(path)
    return torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))


def _shapes(path: Path) -> list[tuple[str, tuple[int, ...]]]:
    try:
        if path.suffix != ".safetensors":
            return [(name, tuple(tensor.shape)) for name, tensor in _load(path).items()]
        with safe_open(path, "numpy") as file:
            return [(name, tuple(file.get_slice(name).get_shape())) for name in file.keys()]  # noqa: SIM118
    except (SafetensorError, OSError, EOFError, RuntimeError, AttributeError, pickle.UnpicklingError) as error:
        raise PhonascopeError(f"{path} is missing, damaged or more than tensors; save or download it again") from error


def _cached(model: str, revision: str | None) -> Path | None:
    """The cache's snapshot, unless an interrupted download left it incomplete."""
    try:
        config = hub.try_to_load_from_cache(model, "config.json", revision=revision)
    except ValueError as error:
        raise PhonascopeError("it is neither a folder nor a valid hub name; correct `model`") from error
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    whole = _first(folder, architecture.PREPROCESSOR_FILES) and _first(folder, WEIGHT_FILES)
    return folder if whole and all(path.is_file() for path in _weights(folder)) else None


def _download(model: str, revision: str | None) -> Path:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def download_first(names: Iterable[str], revision: str | None) -> Path:
        for name in names:
            try:
                return Path(hub.hf_hub_download(model, name, revision=revision))
            except RemoteEntryNotFoundError:
                continue
            except Exception as error:  # the hub's, its HTTP client's and the disk's errors have no common base
                cause = str(error.__cause__ or error).strip().partition("\n")[0]
                raise PhonascopeError(
                    f"it is not a folder, and revision {revision or 'main'!r} could not be downloaded ({cause}). "
                    "Check the name and the network, or download it elsewhere and set `model` to its folder"
                ) from error
        raise PhonascopeError(f"the hub has no {' or '.join(names)} for it; use a PyTorch checkpoint")

    config = download_first(["config.json"], revision)
    folder, commit = config.parent, config.parent.name
    architecture.refuse_unsupported(architecture.read_json(config))  # before gigabytes arrive
    download_first(architecture.PREPROCESSOR_FILES, commit)
    for shard in _shards(download_first(WEIGHT_FILES, commit)):
        if not shard.is_file():
            download_first([shard.name], commit)
    return folder


def _folder_revision(folder: Path, wanted: str | None) -> str:
    files = [folder / "config.json", _first(folder, architecture.PREPROCESSOR_FILES), *_weights(folder)]
    digests = "".join(_file_digest(path) for path in files if path)
    revision = DIGEST_PREFIX + hashlib.sha256(digests.encode()).hexdigest()[:40]
    if wanted is None or wanted == revision:
        return revision
    if wanted.startswith(DIGEST_PREFIX):
        raise PhonascopeError(f"its files have changed from {wanted} to {revision}; restore them, or train again")
    raise PhonascopeError(f"a folder has no revision {wanted!r}; remove `revision`")


def _file_digest(path: Path) -> str:
    """Remembered for a large file until its size or times change, since every job asks."""
    status = path.stat()
    identity = repr((path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    note = Path(constants.HF_ASSETS_CACHE, "phonascope", hashlib.sha256(identity.encode()).hexdigest())
    with suppress(OSError):
        return note.read_text()
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if status.st_size > REHASH_BYTES:
        with suppress(OSError), atomic(note) as scratch:  # a compute node's cache may be read-only
            scratch.write_text(digest)
    return digest
