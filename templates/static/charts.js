// Draws the figures that the server put in the page, in the page's own colours.
"use strict";

const AXIS = { gridcolor: "var(--rule)", zerolinecolor: "var(--rule-strong)", automargin: true, fixedrange: true };

// A variable holds both themes' colours, and only an element that uses it shows which one applies.
function resolved(_, value) {
  if (typeof value !== "string" || !/^var\(--[\w-]+\)$/.test(value)) return value;
  document.head.style.color = value;
  return getComputedStyle(document.head).color;
}

function themed(figure) {
  const { xaxis, yaxis, ...rest } = figure.layout;
  const layout = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "var(--muted)" },
    paper_bgcolor: "var(--card)",
    plot_bgcolor: "var(--card)",
    margin: { l: 4, r: 8, t: 4, b: 4, pad: 4 },
    xaxis: { ...AXIS, showgrid: false, zeroline: false, ...xaxis },
    yaxis: { ...AXIS, ...yaxis },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { bgcolor: "var(--card)", bordercolor: "var(--rule-strong)", font: { color: "var(--ink)" } },
    bargap: 0.25,
    ...rest,
  };
  const data = figure.data.map((trace) => ({ hoverinfo: "text", ...trace }));
  return JSON.parse(JSON.stringify({ data, layout }), resolved);
}

for (const holder of document.querySelectorAll(".chart")) {
  const figure = JSON.parse(holder.firstElementChild.textContent);
  const draw = () => Plotly.react(holder, { ...themed(figure), config: { displayModeBar: false, responsive: true } });
  draw().then(() => {
    holder.on("plotly_click", ({ points }) => points[0].customdata && location.assign(points[0].customdata));
    holder.dataset.drawn = "";
  });
  document.addEventListener("themechange", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
