"""What the three tabs on bounds share."""

from __future__ import annotations

from html import escape

from ...bounds.methods import METHODS, Method, resolve
from ..settings import Choice

_OPTIONS = {name: method.label for name, method in reversed(METHODS.items())}


class MethodChoice(Choice):
    def clean(self, value: object) -> str:
        return super().clean(resolve(value).name if isinstance(value, str) else value)


METHOD = MethodChoice("Method", _OPTIONS)
BASELINE = MethodChoice("Against", _OPTIONS, help="The method to compare with")

XIE = "Xie, Chen and Li, arXiv:2012.04428"


def named(method: Method) -> str:
    return escape(method.label, quote=False)
