import type { NextConfig } from 'next';

export default {
  output: 'export',
  trailingSlash: true,
  images: { unoptimized: true },
  // `npm run check` checks the types; a user's first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
