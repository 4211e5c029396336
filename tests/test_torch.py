"""Networks that PyTorch really exports, against the same ones built by hand."""

import pytest

import linreg_explorer as lx

torch = pytest.importorskip("torch", reason='pip install ".[test-torch]"')
nn, functional = torch.nn, torch.nn.functional
pytestmark = [pytest.mark.torch, pytest.mark.filterwarnings("ignore")]


class ResidualCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(2, 3, 3, padding=1), nn.BatchNorm2d(3), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
        self.first = nn.Sequential(nn.Conv2d(3, 2, 1), nn.ReLU(), nn.Conv2d(2, 3, 3, padding=1), nn.Dropout())
        self.second = nn.Sequential(nn.Conv2d(3, 4, 3, 2, 1), nn.ReLU(), nn.Conv2d(4, 6, 1))
        self.project, self.head = nn.Conv2d(3, 6, 1, 2), nn.Sequential(nn.Linear(24, 9), nn.ReLU(), nn.Linear(9, 2))

    def forward(self, x):
        x = self.stem(x)
        x = torch.relu(x + self.first(x))
        x = torch.relu(self.second(x) + self.project(x))
        return self.head(x.view(x.size(0), -1)).softmax(1)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        sizes = [(2, 2), (2, 3), (3, 4), (7, 3), (4, 2)]
        self.convs = nn.ModuleList(nn.Sequential(nn.Conv2d(a, b, 3, padding=1), nn.ReLU()) for a, b in sizes)
        self.up = nn.ConvTranspose2d(3, 2, 2, 2)

    def forward(self, x):
        a = self.convs[0](x)
        b = self.convs[1](functional.max_pool2d(a, 2))
        c = self.convs[2](functional.avg_pool2d(b, 2))
        c = functional.interpolate(c, size=b.shape[2:], mode="bilinear")
        d = functional.pad(self.up(self.convs[3](torch.cat([b, c], 1))), [0, 0, 0, 0])
        return self.convs[4](torch.cat([d, a], 1))


class Dense(nn.Module):
    def __init__(self):
        super().__init__()
        self.convs = nn.ModuleList(nn.Conv2d(2 + k, 1, 1) for k in range(3))

    def forward(self, x):
        features = [x]
        for conv in self.convs:
            features.append(conv(torch.cat(features, 1)).relu())
        return torch.cat(features, 1).relu()


def conv(x, channels):
    return x.conv(channels, 3, padding=1)


def grown(x):
    return x.skip(lambda y: y.conv(1, 1))


START = lx.image(2, 8)
BY_HAND = {
    ResidualCNN: conv(START, 3)
    .max_pool(3, 2, 1)
    .residual(lambda x: x.conv(2, 1).conv(3, 3, padding=1, relu=False))
    .relu()
    .residual(lambda x: x.conv(4, 3, 2, 1).conv(6, 1, relu=False))
    .relu()
    .dense(9),
    UNet: conv(
        conv(START, 2).skip(
            lambda a: conv(conv(a.max_pool(2), 3).skip(lambda b: conv(b.avg_pool(2), 4).upsample()), 3).upsample(2, 2)
        ),
        2,
    ),
    Dense: grown(grown(grown(START))).relu(),
}


@pytest.mark.parametrize("module", BY_HAND)
def test_from_torch(module):
    model = module()
    assert lx.upper_bound(lx.from_torch(model, torch.zeros(5, 2, 8, 8))) == lx.upper_bound(BY_HAND[module].build())
    assert model.training


@pytest.mark.parametrize("module", [ResidualCNN, UNet])
@pytest.mark.parametrize(
    "options",
    [
        {"dynamo": True},
        {"dynamo": False, "export_params": False, "input_names": ["x"], "dynamic_axes": {"x": {0: "n"}}},
    ],
    ids=["dynamo", "no weights"],
)
def test_exported_files(module, options, tmp_path):
    torch.onnx.export(module().eval(), (torch.zeros(1, 2, 8, 8),), tmp_path / "net.onnx", **options)
    assert lx.upper_bound(lx.load_architecture(tmp_path / "net.onnx")) == lx.upper_bound(BY_HAND[module].build())


def test_gelu_is_refused():
    with pytest.raises(ValueError, match=r"Gelu|Erf"):
        lx.from_torch(nn.Sequential(nn.Linear(2, 2), nn.GELU(), nn.Linear(2, 1)), torch.zeros(1, 2))
