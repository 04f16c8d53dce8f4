function unpacked({ count, columns }) {
  const customers = Array.from({ length: count }, () => ({}));
  for (const [name, column] of Object.entries(columns)) {
    const values = column.codes ? column.codes.map((code) => column.texts[code]) : column;
    values.forEach((value, at) => (customers[at][name] = value ?? null));
  }
  return customers;
}

const reasonsOf = (customer) => [customer.reason_1, customer.reason_2, customer.reason_3].filter(Boolean);
const percent = (risk) => (risk >= 99.5 ? ">99%" : risk < 0.5 ? "<1%" : `${Math.round(risk)}%`);

function money(digits) {
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const unit = report.currency ?? "";
  const sized = (size) => (/[a-z]$/i.test(unit) ? `${format.format(size)} ${unit}` : unit + format.format(size));
  return (sum) => (sum < 0 ? "−" : "") + sized(Math.abs(sum));
}

function tellStory(cell, customer) {
  const add = (tag, textContent) => cell.appendChild(Object.assign(document.createElement(tag), { textContent }));
  const facts = report.listing.segments.map((name, at) => customer[`segment_${at}`] && `${name.replaceAll("_", " ")}: ${customer[`segment_${at}`]}.`);
  facts.unshift(
    `${customer.reference}.`,
    customer.spent != null && `Has spent ${money(0)(customer.spent)}${customer.refunds ? `, after refunds of ${money(0)(customer.refunds)}` : ""}.`,
    customer.return_chance != null && `${percent(customer.return_chance)} chance of coming back within ${report.window_days} days.`,
    customer.renewal && `Renews on ${customer.renewal}.`,
  );
  add("p", facts.filter(Boolean).join(" "));
  add("p", reasonsOf(customer).length ? `Why: ${reasonsOf(customer).join("; ")}.` : "");
  const today = Date.parse(report.as_of);
  const purchases = (customer.purchases?.split(" ") ?? []).map((ago) => ({ day: today - ago * 864e5, today }));
  const risks = [...report.listing.days.map((day, at) => [day, customer[`risk_${at}`]]), [report.as_of, customer.risk]]
    .filter(([, risk]) => risk != null)
    .map(([day, risk]) => ({ day, risk: risk / 100 }));
  for (const [name, title, rows] of [
    ["purchases", `${purchases.length < 24 ? "All" : "The last 24"} ${report.marks}; the line is today`, purchases],
    ["risks", "Risk over time", risks.length > 1 ? risks : []],
  ]) {
    if (rows.length) {
      add("strong", title);
      draw(Object.assign(add("div", ""), { className: "chart" }), name, rows);
    }
  }
}

function download(headers, customers) {
  // A cell that starts like a formula would run in a spreadsheet.
  const cell = (value) => (typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? ""));
  const keys = headers.map((header) => header.dataset.key);
  const segments = report.listing.segments.map((name, at) => [`segment_${at}`, name]).filter(([key]) => key in report.listing.columns);
  const names = [...keys.map((key) => (key === "risk" ? "risk_percent" : key)), ...segments.map(([, name]) => cell(name))];
  keys.push(...segments.map(([key]) => key));
  const lines = [names, ...customers.map((c) => keys.map((key) => cell(c[key])))];
  const file = new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `customers-${report.as_of}.csv` }).click();
}

function customerList(table) {
  const byId = (id) => document.getElementById(id);
  const headers = [...table.tHead.rows[0].cells];
  const customers = unpacked(report.listing);
  for (const customer of customers) {
    // What someone is worth neither raises nor lowers their risk.
    const first = Number(/^worth [\d,]+ /.test(customer.reason_1));
    const mark = customer.is_raised ? "▲ " : "▼ ";
    customer.reasons = reasonsOf(customer).map((reason, at) => (at === first ? mark : "") + reason).join(" · ");
    customer.standing = customer.risk == null ? "Not active" : "All active";
  }
  const formats = { rank: (rank) => rank.toLocaleString("en"), risk: percent, mrr: money(0), value: money(0), profit: money(2) };
  const choices = new Map();
  const offer = (id, key, prefix = "") => {
    const values = [...new Set(customers.map((customer) => customer[key]))].filter(Boolean);
    const place = (value) => report.tiers.indexOf(value) + 1 || Infinity;
    for (const value of values.sort().sort((a, b) => place(a) - place(b) || 0)) {
      choices.set(byId(id).appendChild(new Option(prefix + value)), (customer) => customer[key] === value);
    }
    byId(id).hidden = byId(id).length < 2;
  };
  offer("action", "action");
  offer("tier", "standing");
  offer("tier", "tier");
  report.listing.segments.forEach((name, at) => offer("segment", `segment_${at}`, `${name}: `));
  let [limit, found] = [15, customers];

  function toggleStory(row, customer) {
    const button = row.querySelector("button");
    button.ariaExpanded = String(button.ariaExpanded !== "true");
    if (button.ariaExpanded === "false") return row.nextSibling.remove();
    const story = Object.assign(table.insertRow(row.rowIndex + 1), { className: "story" });
    tellStory(Object.assign(story.insertCell(), { colSpan: headers.length }), customer);
  }

  function show() {
    const wanted = byId("search").value.trim();
    const chosen = ["action", "tier", "segment"].map((id) => byId(id).selectedOptions[0]).filter((option) => choices.has(option));
    const lower = wanted.toLowerCase();
    const mentions = (c) => [c.reference, c.tier, c.action, c.reasons].some((text) => text?.toLowerCase().includes(lower));
    found = customers.filter((c) => chosen.every((option) => choices.get(option)(c)) && (!wanted || mentions(c)));
    table.tBodies[0].replaceChildren();
    for (const customer of found.slice(0, limit)) {
      const row = table.tBodies[0].insertRow();
      for (const { className, textContent: label, dataset: { key } } of headers) {
        const text = customer[key] == null ? "" : (formats[key] ?? String)(customer[key]);
        const cell = Object.assign(row.insertCell(), { className });
        cell.dataset.label = label;
        cell.append(key === "reference" ? Object.assign(document.createElement("button"), { textContent: text, ariaExpanded: "false" }) : text);
      }
      row.addEventListener("click", () => toggleStory(row, customer));
    }
    const filters = [...chosen.map((option) => option.text), ...(wanted ? [`“${wanted}”`] : [])];
    const sorted = headers.find((header) => header.ariaSort);
    byId("shown").textContent =
      `Showing ${Math.min(limit, found.length).toLocaleString("en")} of ${found.length.toLocaleString("en")}` +
      (filters.length ? `, filtered by ${filters.join(" and ")}` : "") +
      (sorted ? `, by ${sorted.textContent.toLowerCase()}, ${sorted.ariaSort}.` : ".");
    byId("more").hidden = limit >= found.length;
  }

  const collator = new Intl.Collator("en", { numeric: true });
  for (const header of headers) {
    header.addEventListener("click", () => {
      const key = header.dataset.key;
      const isDown = header.ariaSort ? header.ariaSort === "ascending" : key in formats && key !== "rank";
      const order = key in formats ? (a, b) => a - b : collator.compare;
      const isBlank = (customer) => customer[key] == null;
      customers.sort((a, b) => isBlank(a) - isBlank(b) || (isBlank(a) ? 0 : (isDown ? -1 : 1) * order(a[key], b[key])));
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = isDown ? "descending" : "ascending";
      show();
    });
  }
  ["search", "action", "tier", "segment"].forEach((id) => byId(id).addEventListener("input", show));
  byId("download").addEventListener("click", () => download(headers, found));
  byId("more").addEventListener("click", () => {
    limit += 100;
    show();
  });
  // On paper there is no "Show more", and a filtered list is one to work through.
  addEventListener("beforeprint", () => {
    if (found.length < customers.length && limit < Math.min(found.length, 1000)) {
      limit = 1000;
      show();
    }
  });
  show();
}

customerList(document.getElementById("list"));
