"""Wadhwa et al. (2020), section 2.4: the joint entity and relation model, and the disjoint one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kbcurate.errors import needs_extra
from kbcurate.models.archive import pack, unpack
from kbcurate.models.encoder import Encoder, Window
from kbcurate.models.finetuning import Network, Schedule
from kbcurate.models.pairs import Pair, all_of, by_sentence, true_entities

with needs_extra("neural"):
    import torch
    from torch import Tensor, nn

WINDOW = 192
NONE, MUTATION, ESTIMATE = TAGS = range(3)


class Placed(NamedTuple):
    """A pair, by its position among the examples, and its pieces in a window."""

    example: int
    mutation: list[int]
    number: list[int]


class Link(NamedTuple):
    placed: Placed
    related: bool
    weight: float


class Tagging(NamedTuple):
    tags: list[int]
    links: Sequence[Link]  # Between true entities only, as in equation 3.


class JointNetwork(Network[Tagging]):
    def new_head(self, width: int) -> nn.ModuleDict:
        relation = nn.Linear(width, 1)
        nn.init.zeros_(relation.weight)  # A sum over many pieces would saturate random weights.
        return nn.ModuleDict({"entity": nn.Linear(width, len(TAGS)), "relation": relation})

    def tag_margins(self, vectors: Tensor) -> Tensor:
        """Equation 2."""
        margins: Tensor = self.head["entity"](vectors[0] + vectors)
        return margins

    def relation_margin(self, vectors: Tensor, placed: Placed) -> Tensor:
        """Equation 3."""
        ends = placed.mutation + placed.number
        between = vectors[min(ends) : max(ends) + 1].sum(dim=0)
        margin: Tensor = self.head["relation"](vectors[0] * between)[0]
        return margin

    def loss(self, vectors: Tensor, target: Tagging) -> Tensor:
        """Equation 4: the unweighted sum of both log-likelihoods."""
        tags = torch.tensor(target.tags, device=vectors.device)
        loss = nn.functional.cross_entropy(self.tag_margins(vectors), tags, reduction="sum")
        for link in target.links:
            loss = loss + _link_loss(self.relation_margin(vectors, link.placed), link)
        return loss

    def entity_chances(self, vectors: Tensor, pairs: Sequence[Placed]) -> list[list[float]]:
        """For each pair, the chances that its ends are a mutation and an estimate."""
        chances = self.tag_margins(vectors).softmax(dim=-1).cpu()
        return [
            [float(chances[p.mutation, MUTATION].mean()), float(chances[p.number, ESTIMATE].mean())]
            for p in pairs
        ]


class TaggerNetwork(JointNetwork):
    """The first step of the pipeline: a dense layer on each piece, trained on no relation."""

    def tag_margins(self, vectors: Tensor) -> Tensor:
        margins: Tensor = self.head["entity"](vectors)
        return margins


class LinkerNetwork(Network[Link]):
    """The second step, which reads [CLS] sentence [SEP] mutation [SEP] number [SEP]."""

    def new_head(self, width: int) -> nn.ModuleDict:
        layers = nn.Sequential(nn.Linear(3 * width, width), nn.ReLU(), nn.Linear(width, 1))
        return nn.ModuleDict({"relation": layers})

    def input(self, window: Window, placed: Placed) -> list[int]:
        ids = list(window.ids)
        for pieces in (placed.mutation, placed.number):
            ids += [*(window.ids[n] for n in pieces), self.encoder.separator]
        return ids[: self.encoder.longest]

    def margin(self, vectors: Tensor, placed: Placed) -> Tensor:
        ends = (vectors[pieces].mean(dim=0) for pieces in (placed.mutation, placed.number))
        margin: Tensor = self.head["relation"](torch.cat([vectors[0], *ends]))[0]
        return margin

    def loss(self, vectors: Tensor, target: Link) -> Tensor:
        return _link_loss(self.margin(vectors, target.placed), target)


@dataclass(frozen=True)
class JointScorer:
    network: JointNetwork
    schedule: Schedule

    def fit(
        self, examples: Sequence[Pair], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        windows, targets = _taggings(self.network.encoder, examples, labels, weights)
        inputs = [window.ids for window in windows]
        return replace(self, network=self.network.finetuned(inputs, targets, self.schedule))

    def score(self, examples: Sequence[Pair]) -> list[float]:
        network, scores = self.network, [0.0] * len(examples)
        windows = list(_place(network.encoder, examples))

        def judge(n: int, vectors: Tensor) -> None:
            pairs = windows[n][1]
            for placed, ends in zip(pairs, network.entity_chances(vectors, pairs), strict=True):
                if all_of(*ends):
                    related = float(network.relation_margin(vectors, placed).sigmoid())
                    scores[placed.example] = max(scores[placed.example], all_of(*ends, related))

        network.encoder.read([window.ids for window, _ in windows], judge)
        return scores

    def save(self) -> bytes:
        return pack(network=self.network.save(), schedule=vars(self.schedule))

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        return cls(JointNetwork.load(parts["network"]), Schedule(**parts["schedule"]))


@dataclass(frozen=True)
class DisjointScorer:
    tagger: TaggerNetwork
    linker: LinkerNetwork
    schedule: Schedule

    def fit(
        self, examples: Sequence[Pair], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        windows, targets = _taggings(self.tagger.encoder, examples, labels, weights)
        tags = [Tagging(target.tags, ()) for target in targets]
        tagger = self.tagger.finetuned([window.ids for window in windows], tags, self.schedule)
        links = [(w, link) for w, t in zip(windows, targets, strict=True) for link in t.links]
        inputs = [self.linker.input(window, link.placed) for window, link in links]
        linker = self.linker.finetuned(inputs, [link for _, link in links], self.schedule)
        return replace(self, tagger=tagger, linker=linker)

    def score(self, examples: Sequence[Pair]) -> list[float]:
        windows = list(_place(self.tagger.encoder, examples))
        tagged = self.tagger.encoder.read(
            [window.ids for window, _ in windows],
            lambda n, vectors: self.tagger.entity_chances(vectors, windows[n][1]),
        )
        candidates = [
            (window, placed, ends)
            for (window, pairs), chances in zip(windows, tagged, strict=True)
            for placed, ends in zip(pairs, chances, strict=True)
            if all_of(*ends)
        ]
        linked = self.linker.encoder.read(
            [self.linker.input(window, placed) for window, placed, _ in candidates],
            lambda n, vectors: float(self.linker.margin(vectors, candidates[n][1]).sigmoid()),
        )
        scores = [0.0] * len(examples)
        for (_, placed, ends), related in zip(candidates, linked, strict=True):
            scores[placed.example] = max(scores[placed.example], all_of(*ends, related))
        return scores

    def save(self) -> bytes:
        return pack(
            tagger=self.tagger.save(), linker=self.linker.save(), schedule=vars(self.schedule)
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        tagger, linker = TaggerNetwork.load(parts["tagger"]), LinkerNetwork.load(parts["linker"])
        return cls(tagger, linker, Schedule(**parts["schedule"]))


def _link_loss(margin: Tensor, link: Link) -> Tensor:
    truth = torch.full_like(margin, link.related)
    return link.weight * nn.functional.binary_cross_entropy_with_logits(margin, truth)


def _place(encoder: Encoder, pairs: Sequence[Pair]) -> Iterator[tuple[Window, list[Placed]]]:
    """Each window of each sentence, with the pairs that lie wholly in it."""
    for sentence, positions in by_sentence(pairs).items():
        spans = {span for n in positions for span in (pairs[n].mutation, pairs[n].number)}
        for window in encoder.windows(sentence, WINDOW):
            pieces = {span: window.pieces(span) for span in spans}
            placed = (
                Placed(n, pieces[pairs[n].mutation], pieces[pairs[n].number]) for n in positions
            )
            if whole := [pair for pair in placed if pair.mutation and pair.number]:
                yield window, whole


def _taggings(
    encoder: Encoder, pairs: Sequence[Pair], labels: Sequence[bool], weights: Sequence[float]
) -> tuple[list[Window], list[Tagging]]:
    entities = true_entities(pairs, labels)
    windows, taggings = [], []
    for window, placed in _place(encoder, pairs):
        true = entities[pairs[placed[0].example].sentence]
        tags = [NONE] * len(window.ids)
        for tag, spans in ((MUTATION, true.mutations), (ESTIMATE, true.estimates)):
            for piece in (piece for span in spans for piece in window.pieces(span)):
                tags[piece] = tag
        links = [
            Link(pair, labels[pair.example], weights[pair.example])
            for pair in placed
            if true.holds(pairs[pair.example])
        ]
        windows.append(window)
        taggings.append(Tagging(tags, links))
    return windows, taggings
