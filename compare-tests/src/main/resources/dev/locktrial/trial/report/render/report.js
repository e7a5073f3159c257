'use strict';

// A cell's address is its dialog's id, so a timeline can be linked to and Back closes it.
function showCell() {
  const cell = document.getElementById(location.hash.slice(1));
  for (const open of document.querySelectorAll('dialog[open]')) {
    if (open !== cell) open.close();
  }
  if (cell instanceof HTMLDialogElement && !cell.open) {
    cell.showModal();
    centreTimeline(cell);
  }
}

// A narrow screen shows part of a timeline, which should be the part that went wrong.
function centreTimeline(cell) {
  const focus = cell.querySelector('.overlap') ?? cell.querySelector('.fault');
  if (!focus) return;
  const frame = focus.closest('.scroll');
  frame.scrollLeft += focus.getBoundingClientRect().left - frame.clientWidth / 3;
}

function keepLaneNamesInView(timeline) {
  const frame = timeline.parentNode;
  frame.addEventListener('scroll', () => {
    const shift = (frame.scrollLeft * timeline.viewBox.baseVal.width) / timeline.clientWidth;
    for (const name of timeline.querySelectorAll('.lane')) name.setAttribute('dx', shift);
  });
}

function wireCells() {
  document.documentElement.classList.add('scripted');
  for (const dialog of document.querySelectorAll('dialog')) {
    dialog.addEventListener('close', () => {
      if (location.hash.slice(1) === dialog.id) location.replace('#_');
    });
    dialog.addEventListener('click', ({ target, clientX: x, clientY: y }) => {
      const box = dialog.getBoundingClientRect();
      const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
      if (target === dialog && outside) dialog.close();
    });
  }
  document.querySelectorAll('.timeline').forEach(keepLaneNamesInView);
  addEventListener('hashchange', showCell);
  showCell();
}

function score(row, { needs, fence, lacking }) {
  const replies = row.querySelectorAll('.reply');
  const count = (standing) => needs.filter((i) => replies[i].dataset.standing === standing).length;
  const { store, recovery } = row.dataset;
  const absent = lacking.includes(store);
  const failed = count('failed') + (fence ? 0 : count('fenced'));
  const untested = count('untested') + (store === '' && lacking.length > 0 ? 1 : 0);
  const fenced = count('fenced');
  const [standing, text] =
    failed ? ['failed', '✕ fails']
    : absent ? ['untested', `needs ${store}`]
    : untested || needs.length === 0 ? ['untested', '? untested']
    : fenced ? ['fenced', '◐ with fencing']
    : ['passed', '✓ passes'];
  const order = [failed, Number(absent), untested, fenced, Number(recovery || Number.MAX_VALUE)];
  return { row, standing, text, order };
}

function rank(chooser, rows) {
  const form = new FormData(chooser.querySelector('form'));
  const needs = form.getAll('need').map(Number);
  const lacking = [...chooser.querySelectorAll('[name=store]:not(:checked)')].map((box) => box.value);
  const scores = rows
    .map((row) => score(row, { needs, fence: form.has('fence'), lacking }))
    .sort((a, b) => a.order.map((each, i) => each - b.order[i]).find(Boolean) ?? 0);

  for (const { row, standing, text } of scores) {
    const mark = Object.assign(document.createElement('b'), { className: `mark ${standing}` });
    mark.textContent = text;
    row.querySelector('.result').replaceChildren(mark);
    row.parentNode.append(row);
  }
  for (const row of chooser.querySelectorAll('tr')) {
    row.querySelectorAll('.reply').forEach((cell, i) => (cell.hidden = !needs.includes(i)));
  }
  const passed = scores
    .filter(({ standing }) => standing === 'passed' || standing === 'fenced')
    .map(({ row }) => row.cells[0].textContent);
  chooser.querySelector('.answer').textContent =
    needs.length === 0 ? 'Tick at least one need.'
    : passed.length === 0 ? 'No lock passed all of that in this run.'
    : `${passed.length} of ${rows.length} passed in this run: ${passed.join(', ')}.`;
}

function wireChooser(chooser) {
  const rows = [...chooser.querySelectorAll('tbody tr')];
  chooser.querySelectorAll('form, .result').forEach((part) => (part.hidden = false));
  chooser.addEventListener('change', () => rank(chooser, rows));
  rank(chooser, rows);
}

wireCells();
document.querySelectorAll('#chooser').forEach(wireChooser);
