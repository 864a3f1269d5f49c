// Reads the pictures that the playground saves, with the browser's own decoder.

/** @import {Page} from "playwright-core" */

/**
 * A picture's size, and for each frame the `dark` share of its pixels, the `left` end of those as a
 * share of the width, and a `hash` of their places.
 * @param {Page} page
 * @param {Buffer} file
 * @param {"gif" | "png"} format
 */
export function measure(page, file, format) {
  return page.evaluate(
    async ({ base64, type }) => {
      const data = Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0));
      const decoder = new ImageDecoder({ data, type });
      await decoder.tracks.ready;
      const frames = [];
      let width = 0;
      let height = 0;
      for (let index = 0; index < (decoder.tracks.selectedTrack?.frameCount ?? 0); index++) {
        const { image } = await decoder.decode({ frameIndex: index });
        width = image.displayWidth;
        height = image.displayHeight;
        const pen = new OffscreenCanvas(width, height).getContext("2d");
        pen?.drawImage(image, 0, 0);
        image.close();
        const pixels = pen?.getImageData(0, 0, width, height).data ?? [];
        let dark = 0;
        let left = width;
        let hash = 0;
        for (let at = 0; at < width * height; at++) {
          if (pixels[4 * at] >= 100 || pixels[4 * at + 3] === 0) continue;
          dark++;
          left = Math.min(left, at % width);
          hash = (hash * 31 + at) % 1_000_000_007;
        }
        frames.push({ dark: dark / (width * height), left: left / width, hash });
      }
      return { width, height, frames };
    },
    { base64: file.toString("base64"), type: `image/${format}` },
  );
}
