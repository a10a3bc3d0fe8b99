"""The paper's three losses: on answers, on masks and on pointers."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from neuralds.paper.model import PGN
from neuralds.paper.sequences import Sequences


def losses(model: PGN, batch: Sequences, kept_weight: float = 1.0) -> dict[str, Tensor]:
    """Return the mean of each loss that the model's variant has. Nothing leaves the device."""
    variant = model.variant
    teacher_forced = variant.graph in ("learned", "guide", "true") and not variant.own_rollout
    forced = batch.pointers if teacher_forced else None
    steps = list(model.rollout(batch.priorities, batch.pairs, forced))
    z = torch.stack([step.encoded for step in steps], dim=1)  # [B, T, n, k]
    h = torch.stack([step.state.latents for step in steps], dim=1)

    answers = model.answer_logits(z, h)
    found = {"query": binary_cross_entropy_with_logits(answers, batch.answers.float())}
    rewritten = torch.ones_like(batch.masks, dtype=z.dtype)
    if variant.masks:
        masks = batch.masks.float()
        rewritten = 1 - masks
        weights = rewritten + kept_weight * masks
        found["mask"] = binary_cross_entropy_with_logits(model.keep_logits(z, h), masks, weights)
    if variant.graph == "learned":
        logits = model.pointer_logits(h, h).flatten(0, 2)
        errors = cross_entropy(logits, batch.pointers.flatten(), reduction="none")
        found["pointer"] = errors @ rewritten.flatten() / rewritten.sum().clamp(min=1)
    return found
