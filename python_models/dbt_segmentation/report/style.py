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

SEQUENTIAL = [[0, "#f4f7fb"], [0.5, SOFT], [1, ACCENT]]
DIVERGING = [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b35806"]]

_AXIS = {
    "automargin": True,
    "fixedrange": True,
    "gridcolor": LINE,
    "zeroline": False,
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
    "camera": {"eye": {"x": 1.55, "y": 1.55, "z": 0.75}, "center": {"z": -0.2}},
}
SCENE_AXIS = {"gridcolor": "#cfd5dd", "zeroline": False, "tickfont": {"size": 10}}
