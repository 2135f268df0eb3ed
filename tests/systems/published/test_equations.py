"""The published systems' layers, against their equations written out plainly."""

import pytest
import torch

from rolecall.systems.published.dependency_lstm import network as dependency
from rolecall.systems.published.highway import network as highway
from rolecall.systems.published.highway.cell import HighwayLayer


def plain_highway(layer, inputs, mask, gated):
    width = mask.shape[1]
    names = "c", "i", "f", "o", "r", "h"
    of_input = dict(zip(names, layer.input.weight.split(width), strict=True))
    of_state = dict(zip(names, layer.recurrent.split(width), strict=False))
    b = dict(zip(names, layer.input.bias.split(width), strict=True))
    w = {name: torch.cat([of_state[name], of_input[name]], dim=1) for name in of_state}
    h = c = torch.zeros_like(mask)
    states = []
    for x in inputs.unbind(1):
        z = torch.cat([h, x], dim=1)
        i = torch.sigmoid(z @ w["i"].T + b["i"])
        o = torch.sigmoid(z @ w["o"].T + b["o"])
        f = torch.sigmoid(z @ w["f"].T + b["f"] + 1)
        r = torch.sigmoid(z @ w["r"].T + b["r"]) if gated else 1
        c = f * c + i * torch.tanh(z @ w["c"].T + b["c"])
        h = mask * (r * o * torch.tanh(c) + (1 - r) * (x @ of_input["h"].T + b["h"]))
        states.append(h)
    return torch.stack(states, dim=1)


@pytest.mark.parametrize("gated", [True, False])
def test_the_highway_cell_and_its_gradients(gated):
    torch.manual_seed(0)
    layer = HighwayLayer(3, 4, 0.3, highway=gated).double()
    torch.nn.init.normal_(layer.input.bias)
    inputs = torch.randn(2, 5, 3, dtype=torch.double, requires_grad=True)
    mask = torch.tensor([[1, 0, 1, 1], [1, 1, 1, 0]], dtype=torch.double)
    found, expected = layer(inputs, mask), plain_highway(layer, inputs, mask, gated)
    torch.testing.assert_close(found, expected)
    leaves, direction = [inputs, *layer.parameters()], torch.randn_like(found)
    torch.testing.assert_close(
        torch.autograd.grad(found, leaves, direction),
        torch.autograd.grad(expected, leaves, direction),
    )


def test_recurrent_dropout_keeps_one_mask_for_a_sequence_and_scales_at_test_time():
    torch.manual_seed(0)
    layer, inputs = HighwayLayer(3, 50, 0.3, highway=True), torch.randn(2, 6, 3)
    dropped = layer.train()(inputs) == 0
    assert torch.equal(dropped.all(dim=1), dropped.any(dim=1))
    assert not torch.equal(dropped[0], dropped[1])
    scaled = plain_highway(layer, inputs, torch.full((2, 50), 0.7), gated=True)
    torch.testing.assert_close(layer.eval()(inputs), scaled)


def test_each_block_starts_orthonormal():
    layer = HighwayLayer(8, 5, 0, highway=True)
    for block in (*layer.input.weight.split(5), *layer.recurrent.split(5)):
        torch.testing.assert_close(block @ block.T, torch.eye(5))


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_highway_layers_alternate_direction_and_padding_changes_nothing(depth):
    torch.manual_seed(0)
    tagger = highway.Tagger(3, depth, 4, 5, highway.Settings(optimiser="adam", rate=1)).eval()
    inputs = torch.randn(2, 6, 3)
    states = inputs[1:, :4]
    for number, layer in enumerate(tagger.layers):
        states = layer(states.flip(1)).flip(1) if number % 2 else layer(states)
    torch.testing.assert_close(tagger(inputs, torch.tensor([6, 4]))[1:, :4], tagger.output(states))


def test_the_composed_classifier():
    torch.manual_seed(0)
    settings = dependency.Settings(optimiser="adam", rate=1, output_lemma_width=3, role_width=2)
    classifier = dependency.ComposedClassifier(4, 6, 5, settings)
    states, places, lemmas = torch.randn(2, 3, 4), [2, 0], torch.tensor([5, 1])
    scores = classifier(states, states[[0, 1], places], lemmas)
    for row, token, role in torch.cartesian_prod(*map(torch.arange, scores.shape)):
        u, e = classifier.lemmas.weight[lemmas[row]], classifier.roles.weight[role]
        w = torch.relu(classifier.compose.weight @ torch.cat([u, e]) + classifier.compose.bias)
        v = torch.cat([states[row, token], states[row, places[row]]])
        torch.testing.assert_close(scores[row, token, role], w @ v)
