'use strict';
// Draws status.json once a second. Text enters the page only as text nodes, and the server's policy forbids any other way.

const CONDITIONS = {
  STARTING: ['Starting', 'blue'],
  ENDING: ['Ending', 'blue'],
  RETRYING: ['Retrying', 'bad'],
  NO_KAFKA: ['No Kafka', 'bad'],
  LOADING: ['Loading a table', 'blue'],
  HELD_BACK: ['Held back', 'warn'],
  BACKPRESSURED: ['Backpressured', 'warn'],
  STALLED: ['Stalled', 'bad'],
  NO_INPUT: ['No input', 'blue'],
  READING: ['Reading', 'blue'],
  HEALTHY: ['Healthy', 'good'],
};
const QUESTIONS = {HEALTHY: 'Status', BACKPRESSURED: 'Why is it behind?'};
const WAITS = ['BLOCKED_BY_STEP', 'BLOCKED_BY_OUTPUT', 'AWAITING_ANSWERS', 'AWAITING_TABLE'];

const byId = id => document.getElementById(id);
const whole = new Intl.NumberFormat('en').format;
const short = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3}).format;
const rate = value => short(value < 10 ? Math.round(value * 10) / 10 : Math.round(value));
const percent = share => Math.round(100 * share) + '%';
const blocked = stage => Math.min(1, WAITS.reduce((sum, wait) => sum + stage.shares[wait], 0));

function span(millis) {
  for (const [unit, size] of [['d', 864e5], ['h', 36e5], ['min', 6e4]]) {
    if (Math.abs(millis) >= 2 * size) return `${whole(Math.trunc(millis / size))} ${unit}`;
  }
  return `${Math.round(millis / 1000) || 0} s`;
}

const lapse = millis => millis < 1000 ? rate(millis) + ' ms' : short(millis / 1000) + ' s';

function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${(count / 1024 ** power).toFixed(power && 1)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

function instant(millis) {
  const date = new Date(millis ?? NaN);
  return Number.isNaN(date.getTime()) ? '–' : date.toISOString().replace('T', ' ').slice(0, -5);
}

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/** Leaves an unchanged part alone, so that its text can be selected. */
function fill(id, ...children) {
  const next = byId(id).cloneNode(false);
  next.append(...children);
  if (!next.isEqualNode(byId(id))) byId(id).replaceChildren(...next.childNodes);
}

/** A heading that begins with # is of numbers. */
function table(id, headings, rows, none) {
  const align = column => headings[column].startsWith('#') ? 'number' : '';
  const cell = (value, column) =>
    element('td', align(column) + (value === 0 ? ' zero' : ''), typeof value === 'number' ? whole(value) : value);
  const head = element('tr', '', ...headings.map((text, column) => element('th', align(column), text.replace('#', ''))));
  fill(id, rows.length === 0
    ? element('p', 'muted', none)
    : element('table', '', element('thead', '', head),
      element('tbody', '', ...rows.map(row => element('tr', '', ...row.map(cell))))));
}

function showVerdict(label, tone, question, sentence, advice) {
  byId('condition').className = 'badge ' + tone;
  byId('verdict').className = tone;
  fill('condition', label);
  fill('question', question);
  fill('sentence', sentence);
  fill('advice', advice);
}

/** Each layer stands right of all that feed it, and as near as it can to the row of the first. */
function place(layers) {
  const named = new Map(layers.map(layer => [layer.name, layer]));
  const places = new Map();
  const taken = new Set();
  let rows = 0;
  const visit = layer => {
    if (places.has(layer.name)) return places.get(layer.name);
    const own = {column: 0, row: rows};
    // Entered early, since two layers may feed each other through different steps.
    places.set(layer.name, own);
    const feeders = layer.fedBy.map(name => visit(named.get(name)));
    if (feeders.length > 0) {
      own.column = 1 + Math.max(...feeders.map(feeder => feeder.column));
      own.row = feeders.find(feeder => feeder.column === own.column - 1).row;
    }
    while (taken.has(`${own.column} ${own.row}`)) own.row++;
    taken.add(`${own.column} ${own.row}`);
    rows = Math.max(rows, own.row + 1);
    return own;
  };
  layers.forEach(visit);
  return places;
}

function stageRow(stage, lag) {
  const part = (kind, share) => {
    const made = element('span', kind);
    made.style.width = percent(share);
    return made;
  };
  const name = stage.source ? 'lag ' + short(lag) : stage.name.slice(stage.layer.length + 1);
  const row = element('div', 'stage', element('span', '', name),
    element('span', 'bar', part('busy', stage.shares.BUSY), part('blocked', blocked(stage))),
    element('span', '', percent(stage.shares.BUSY)));
  row.title = stage.name;
  return row;
}

function layerCard(layer, status) {
  const stages = status.stages.filter(stage => stage.layer === layer.name);
  const notes = stages.some(stage => stage.bottleneck) ? ['Backpressure starts here'] : [];
  if (status.verdict.condition === 'HELD_BACK' && layer.source) {
    status.partitions.filter(each => each.topic === layer.source && isHolding(each, status))
      .forEach(each => notes.push(`Partition ${each.partition} holds time back`));
  }
  const lag = status.partitions.filter(each => each.topic === layer.source).reduce((sum, each) => sum + each.lag, 0);
  const tags = [
    ...layer.books.waiting > 0 ? [element('span', 'tag', short(layer.books.waiting) + ' waiting')] : [],
    ...layer.books.dead > 0 ? [element('span', 'tag bad', short(layer.books.dead) + ' dead')] : [],
  ];
  return element('article', `layer ${layer.source ? 'source' : ''} ${notes.length ? 'culprit' : ''}`,
    element('h3', '', layer.source ?? layer.name),
    element('p', 'muted rates',
      element('b', '', rate(layer.inRate)), '/s in → ', element('b', '', rate(layer.outRate)), '/s out'),
    ...stages.map(stage => stageRow(stage, lag)),
    ...tags,
    ...notes.map(note => element('p', 'note', note)));
}

const isHolding = (partition, status) => status.nowMillis - (partition.heldSinceMillis ?? Infinity) >= 10_000;

function showGraph(status) {
  const places = place(status.layers);
  const cards = new Map(status.layers.map(layer => [layer.name, layerCard(layer, status)]));
  cards.forEach((card, name) => {
    card.style.gridColumn = places.get(name).column + 1;
    card.style.gridRow = places.get(name).row + 1;
  });
  byId('layers').replaceChildren(...cards.values());

  const origin = byId('graph').getBoundingClientRect();
  const port = (name, side) => {
    const box = cards.get(name).getBoundingClientRect();
    return [box[side] - origin.left, box.top + 24 - origin.top];
  };
  const flowing = new Set(status.layers.filter(layer => layer.outRate > 0).map(layer => layer.name));
  fill('edges', ...status.layers.flatMap(layer => layer.fedBy.map(feeder => {
    const [x0, y0] = port(feeder, 'right');
    const [x1, y1] = port(layer.name, 'left');
    // It keeps to its row, and turns in the last gap.
    const turn = Math.max(x0, x1 - 40);
    const middle = (turn + x1) / 2;
    return shape('path', {
      class: flowing.has(feeder) ? 'live' : '',
      d: `M${x0} ${y0}H${turn}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}m-5 -4l5 4l-5 4`,
    });
  })));
}

/** The least of 1, 2 and 5 times a power of ten that is not below the value. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 2)));
  return [1, 2, 5, 10].map(step => step * power).find(top => top >= Math.max(value, 2));
}

function showChart(id, title, history, series, format = rate) {
  const [left, top, bottom] = [46, 8, 88];
  const right = Math.max(left + 1, byId(id).clientWidth - 34);
  const end = history.at(-1)?.atMillis ?? 0;
  const length = Math.max(15_000, end - (history[0]?.atMillis ?? end));
  const highest = ceiling(Math.max(0, ...series.flatMap(([field]) => history.map(point => point[field] ?? 0))));
  const x = point => (right - (end - point.atMillis) / length * (right - left)).toFixed(1);
  const y = value => (bottom - value / highest * (bottom - top)).toFixed(1);
  const chart = shape('svg', {class: 'chart', role: 'img', 'aria-label': title});
  for (const value of [0, highest / 2, highest]) {
    chart.append(
      shape('line', {x1: left, x2: right, y1: y(value), y2: y(value)}),
      shape('text', {x: left - 6, y: y(value), dy: 3, 'text-anchor': 'end'}, format(value)));
  }
  chart.append(
    shape('text', {x: left, y: bottom + 14}, span(length) + ' ago'),
    shape('text', {x: right, y: bottom + 14, 'text-anchor': 'end'}, 'now'));
  const figures = element('div', 'figures');
  for (const [field, label, tone] of series) {
    const points = history.filter(point => point[field] != null);
    const latest = points.length ? format(points.at(-1)[field]) : '–';
    figures.append(element('span', 'muted ' + tone, element('b', '', latest), label));
    if (points.length) {
      const line = 'M' + points.map(point => `${x(point)} ${y(point[field])}`).join('L');
      chart.append(
        shape('path', {class: 'area ' + tone, d: `${line}V${bottom}H${x(points[0])}Z`}),
        shape('path', {class: 'trace ' + tone, d: line + 'h0'}));
    }
  }
  fill(id, element('h2', '', title), figures, chart);
}

function showTables(status) {
  const ago = millis => span(status.nowMillis - millis) + ' ago';
  const delay = millis => millis == null ? '–' : span(status.nowMillis - millis);
  const toned = (tone, text) => element('span', 'toned ' + tone, text);
  table('dead-letters', ['Step', 'Reason', '#Count', 'A recent one', '#Last'],
    status.deadLetters.slice(0, 10).map(each => [each.step, each.reason, each.count, each.place ?? '–', ago(each.lastMillis)]),
    'None since this process began.');
  table('errors', ['Error', '#Count', '#Last'],
    status.problems.map(each => [each.text, each.count, ago(each.lastMillis)]),
    'None since this process began.');
  table('books', ['Layer', '#In', '#Made', '#Passed on', '#Combined', '#Filtered', '#Dead', '#Waiting', '#Balance'],
    status.layers.map(({name, books: b}) => {
      const off = b.in + b.made - b.passed - b.combined - b.filtered - b.dead - b.waiting;
      return [name, b.in, b.made, b.passed, b.combined, b.filtered, b.dead, b.waiting,
        off === 0 ? toned('good', 'even') : toned('bad', 'off by ' + whole(off))];
    }));
  const steps = status.layers.flatMap(layer => layer.steps);
  table('stages', ['Stage', 'Covers', '#Busy', '#Backpressured', '#Key skew', '#Watermark delay', '#State'],
    status.stages.map(stage => [
      stage.bottleneck ? toned('warn', stage.name) : stage.name,
      element('span', 'muted', [
        ...stage.source ? ['topic ' + stage.source] : [],
        ...steps.filter(step => step.name !== stage.name && step.stages.includes(stage.name)).map(step => step.name),
      ].join(', ')),
      percent(stage.shares.BUSY),
      percent(blocked(stage)),
      stage.source ? '–' : stage.skew.toFixed(2),
      delay(stage.watermarkMillis),
      stage.stateEntries != null ? whole(stage.stateEntries) + (stage.stateEntries === 1 ? ' entry' : ' entries')
        : stage.stateBytes != null ? bytes(stage.stateBytes) : '–',
    ]));
  // Among hundreds, the one that matters must not be out of sight.
  const holdersFirst = [...status.partitions].sort((one, other) => isHolding(other, status) - isHolding(one, status));
  table('partitions', ['Topic', '#Partition', '#Offset', '#Lag', '#Watermark (UTC)', '#Delay', '#Last moved', '#Note'],
    holdersFirst.map(each => [
      each.topic, String(each.partition), each.offset, each.lag, instant(each.watermarkMillis), delay(each.watermarkMillis),
      ago(each.movedAtMillis),
      isHolding(each, status) ? toned('warn', 'has held time for ' + delay(each.heldSinceMillis)) : each.idle ? 'idle' : '',
    ]),
    'Not known until the chain has started.');
  const counters = Object.entries(status.counters);
  byId('own').hidden = counters.length === 0;
  table('counters', ['Name', '#Count'], counters, '');
}

function show(status) {
  const {condition, sentence, advice} = status.verdict;
  const [label, tone] = CONDITIONS[condition];
  const {checkpoint, lastMillis, restarts} = status.commits;
  document.title = `${status.chain}: ${label}`;
  fill('chain', status.chain);
  fill('facts', [
    'Up ' + span(status.nowMillis - status.startedMillis),
    checkpoint == null ? 'No checkpoint yet' : `Checkpoint ${whole(checkpoint)}, ${span(status.nowMillis - lastMillis)} ago`,
    'Restarts: ' + whole(restarts.failure + restarts.outage),
  ].join(' · '));
  showVerdict(label, tone, QUESTIONS[condition] ?? 'Why is there no output?', sentence, advice);
  showGraph(status);
  showChart('throughput', 'Throughput', status.history, [['readRate', 'read/s', 'blue'], ['writeRate', 'written/s', 'good']]);
  showChart('lag', 'Lag', status.history, [['lag', 'offsets', 'blue']]);
  showChart('checkpoints', 'Checkpoints', status.history, [['checkpointMillis', 'from barrier to commit', 'blue']], lapse);
  showTables(status);
}

async function refresh() {
  let status;
  try {
    const response = await fetch('status.json', {signal: AbortSignal.timeout(5000)});
    status = await response.json();
  } catch {
    showVerdict('Unreachable', 'bad', 'Status', 'The process does not answer. It may have ended.',
      'The figures below are the last that it gave.');
  }
  document.body.classList.toggle('stale', !status);
  setTimeout(refresh, 1000);
  if (status) show(status);
}

refresh();
