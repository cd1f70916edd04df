"""Fonts that draw something other than the letters typed: in the font Symbol, `5 mg` shows as `5 µg`."""

UNKNOWN = "\ufffd"
_PRIVATE_USE = 0xF000
"""Windows also gives each character of such a font a code this much higher."""

# Each text is what the font shows from that code on. Of the dingbats, only those that say something in a
# table are here, and one character stands for all that look alike.
_FONTS = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂·÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    },
    "wingdings": {
        0x28: "☎✆✉✉",
        0x43: "👍👎☜☞☝☟",
        0x4A: "☺😐☹",
        0x6C: "●❍■☐☐☐☐⬧⧫◆❖⬥☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐",
        0xAA: "✦★✶✴✹✵",
        0xD7: "⮘➢⮙⮛",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {
        0x2A: "☐",
        0x3C: "👍👎",
        0x4F: "✗✓☒☑☒☒⊗⊗",
        0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x95: "·••●○○○○◉◉▪▪■■☐☐☐☐",
        0xCD: "✗✗✗✗✗✗✗",
        0xE9: "★★",
    },
    "wingdings 3": {0x21: "←→↑↓↖↗↙↘", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥◀▶▲", 0x80: "▼▲▼◀▶"},
    "webdings": {0x33: "◀▶▲▼", 0x3C: "■●", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "marlett": {0x33: "◀▶▲▼", 0x61: "✓✓", 0x72: "✗"},
}
_CHARACTERS = {
    font: {code: shown for first, run in runs.items() for code, shown in enumerate(run, first)}
    for font, runs in _FONTS.items()
}


def is_symbol_font(font: str) -> bool:
    return font.lower() in _CHARACTERS


def as_shown(text: str, font: str, unknown: str = "") -> str:
    """The text that the font shows. A picture with no character here is `unknown`, else stays as typed."""
    characters = _CHARACTERS.get(font.lower())
    if characters is None:
        return text
    shown = []
    for typed in text:
        code = ord(typed) - _PRIVATE_USE if ord(typed) >= _PRIVATE_USE else ord(typed)
        if code > 0xFF:  # The font lacks it, so another font shows it as it is.
            shown.append(typed)
        elif chr(code).isspace() and typed != chr(_PRIVATE_USE + 0xA0):
            shown.append(chr(code))
        else:
            shown.append(characters.get(code, unknown or typed))
    return "".join(shown)
