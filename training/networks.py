"""A U-Net and a classifier, both on an ImageNet MobileNetV4 encoder."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

ENCODER = "mobilenetv4_conv_small.e2400_r224_in1k"
ENCODER_WIDTHS = (32, 32, 64, 96, 128)


class DepthwiseInFloat32(nn.Module):
    """On a CPU, a depthwise convolution's bfloat16 gradient is up to 18 times slower."""

    def __init__(self, convolution: nn.Conv2d) -> None:
        super().__init__()
        self.convolution = convolution

    def forward(self, features: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):
            return self.convolution.forward(features)
        with torch.autocast("cpu", enabled=False):
            return self.convolution.forward(features.float()).bfloat16()


class Encoder(nn.Module):
    """RGB in 0..255 to feature maps at strides 2, 4, 8, 16 and 32."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        parts = dict(timm.create_model(ENCODER, pretrained=pretrained).named_children())
        blocks = list(parts["blocks"].children())
        self.stages = nn.ModuleList([nn.Sequential(parts["conv_stem"], parts["bn1"]), *blocks[:4]])
        for parent in list(self.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Conv2d) and child.groups > 1:
                    setattr(parent, name, DepthwiseInFloat32(child))

    def forward(self, pixels: Tensor) -> list[Tensor]:
        features = [(pixels - 115.0) / 58.0]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


def conv_block(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0, mode="nearest")


class Segmenter(nn.Module):
    """Logits for each pixel. Height and width must be multiples of 32."""

    WIDTHS = (16, 32, 48, 64)

    def __init__(self, channels: int, pretrained: bool = True) -> None:
        super().__init__()
        widths = self.WIDTHS
        below = (*widths[1:], ENCODER_WIDTHS[-1])
        self.encoder = Encoder(pretrained)
        self.across = nn.ModuleList(map(nn.Conv2d, ENCODER_WIDTHS, widths, [1] * 4))
        self.narrow = nn.ModuleList(map(nn.Conv2d, below, widths, [1] * 4))
        self.refine = nn.ModuleList(conv_block(width, width, 3) for width in widths)
        # The last doubling is a pixel shuffle: no convolution runs at full size.
        self.head = nn.Conv2d(widths[0], 4 * channels, 1)

    def merge(self, features: list[Tensor]) -> list[Tensor]:
        """The decoder's feature maps, at strides 2, 4, 8 and 16."""
        merged = [features[-1]]
        for level in (3, 2, 1, 0):
            from_below = doubled(self.narrow[level](merged[0]))
            merged.insert(0, self.refine[level](from_below + self.across[level](features[level])))
        return merged[:-1]

    def logits(self, merged: list[Tensor]) -> Tensor:
        return functional.pixel_shuffle(self.head(merged[0]), 2)

    def features(self, encoded: list[Tensor], merged: list[Tensor]) -> list[Tensor]:
        """The maps that `leafgrade adapt` fits its head on."""
        return [*encoded[:2], *merged[:2]]

    def decode(self, features: list[Tensor]) -> Tensor:
        return self.logits(self.merge(features))

    def forward(self, pixels: Tensor) -> Tensor:
        return self.decode(self.encoder(pixels))


class Classifier(nn.Module):
    """Classifies a leaf whose surroundings are black, from the mean of its feature map.

    With a mean and one linear layer at the end, the gradient of a class's logit with respect to
    each feature map is that layer's weight. So `evidence` is the Grad-CAM map before its ReLU.
    """

    def __init__(self, classes: int, pretrained: bool = True) -> None:
        super().__init__()
        self.encoder = Encoder(pretrained)
        self.features = conv_block(sum(ENCODER_WIDTHS[-2:]), 256, 1)
        self.weigh = nn.Conv2d(256, classes, 1)

    def evidence(self, pixels: Tensor) -> Tensor:
        *_, fine, coarse = self.encoder(pixels)
        evidence: Tensor = self.weigh(self.features(torch.cat([fine, doubled(coarse)], 1)))
        on_leaf = functional.avg_pool2d(pixels[:, 1:2].clamp(max=1), 16)
        return evidence.float() * on_leaf / (on_leaf.mean((2, 3), keepdim=True) + 1e-6)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.evidence(pixels).mean((2, 3))
