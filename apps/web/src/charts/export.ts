import { download } from '../ui/download.ts';

const STYLES = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-opacity',
  'font-size',
  'font-weight',
];
const PNG_ZOOM = 3;

/** A copy that looks the same away from the page: no CSS variables, and no links into the app. */
function standalone(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const originals = svg.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(originals[index] as Element);
    for (const name of STYLES) element.setAttribute(name, style.getPropertyValue(name));
    for (const name of ['style', 'class', 'href']) element.removeAttribute(name);
  });
  copy.removeAttribute('style');
  copy.setAttribute('font-family', 'Inter, Helvetica, Arial, sans-serif');
  const paper = document.createElementNS(copy.namespaceURI, 'rect');
  const fill = getComputedStyle(svg).getPropertyValue('--card');
  for (const [name, value] of Object.entries({ width: '100%', height: '100%', fill }))
    paper.setAttribute(name, value);
  copy.prepend(paper);
  return new XMLSerializer().serializeToString(copy);
}

export function saveSvg(svg: SVGSVGElement, name: string): void {
  download(`${name}.svg`, standalone(svg));
}

export async function savePng(svg: SVGSVGElement, name: string): Promise<void> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standalone(svg))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_ZOOM, image.height * PNG_ZOOM);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(`${name}.png`, await canvas.convertToBlob());
}
