"""Colours, and the look that all charts share."""

INK = "#1d2733"
MUTED = "#5b6775"
LINE = "#e6e9ee"
ACCENT = "#27496d"
SOFT = "#9db8d2"
WARM = "#c8553d"

# Okabe and Ito's palette for colour-blind readers, then five from Paul Tol's muted one.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#332288", "#882255", "#999933", "#44aa99", "#117733"),
)
FOLDED = "#555555"
NOISE = "#b8bcc2"
# Those that need white text.
DARK = {"#0072b2", "#d55e00", "#332288", "#882255", "#117733", FOLDED}

# Light enough throughout to carry dark text.
SEQUENTIAL = [[0, "#eef3f9"], [1, "#6a9fd1"]]

_AXIS = {
    "automargin": True,
    "fixedrange": True,
    "gridcolor": LINE,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 4,
    "title": {"standoff": 8, "font": {"size": 12, "color": MUTED}},
}
TEMPLATE = {
    "layout": {
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK}, "align": "left"},
        # Dragging would trap a finger that means to scroll.
        "dragmode": False,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}

SCENE = {
    "dragmode": "turntable",
    "aspectmode": "cube",
    "camera": {"eye": {"x": 1.55, "y": -1.75, "z": 0.65}, "center": {"z": -0.15}},
}
SCENE_AXIS = {"gridcolor": "#cfd5dd", "zeroline": False, "tickfont": {"size": 10}, "nticks": 5}


def shade(strength: float, is_diverging: bool) -> str:
    """A cell's background for a strength up to 1. A diverging one is orange above zero."""
    hue = "#ec9a48" if is_diverging and strength > 0 else "#6a9fd1"
    return f"{hue}{round(20 + 235 * min(1, abs(strength))):02x}"
