// Changes only what differs between two screens. That is quicker, and a text box that stays keeps a phone's keyboard up.

const parser = document.createElement("template");

export function patch(parent, html) {
  parser.innerHTML = html;
  patchChildren(parent, parser.content);
}

function patchChildren(parent, wanted) {
  const [before, after] = [[...parent.childNodes], [...wanted.childNodes]];
  const staying = new Map(before.filter((node) => node.id).map((node) => [node.id, node]));
  let next = parent.firstChild;
  for (const node of after) {
    const old = node.id ? staying.get(node.id) : !next?.id && next;
    if (old && old.nodeName === node.nodeName && !node.matches?.("template, [data-anew]")) {
      while (next !== old) next = removed(next);
      next = old.nextSibling;
      patchNode(old, node);
    } else {
      parent.insertBefore(node, next);
    }
  }
  while (next) next = removed(next);

  function removed(node) {
    const following = node.nextSibling;
    staying.delete(node.id);
    node.remove();
    return following;
  }
}

function patchNode(old, node) {
  if (!node.attributes) return old.data === node.data || (old.data = node.data);
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, node);
}
