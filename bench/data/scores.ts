/** Scores of `cultivars` × 3 replicates × 6 leaves, the same each time. */
export function simulatedScores(cultivars: number, day = 5): string {
  const lines = Array.from({ length: 18 * cultivars }, (_, at) => {
    const [cultivar, replicate, leaf] = [
      Math.floor(at / 18),
      1 + (Math.floor(at / 6) % 3),
      1 + (at % 6),
    ];
    const severity = 45 + 25 * Math.sin(cultivar * 2.7) + 15 * Math.sin(at * 12.9898 + day);
    return `Clone ${cultivar},${replicate},${leaf},${day},${severity.toFixed(1)}`;
  });
  return ['cultivar,rep,leaf,dpi,severity', ...lines].join('\n');
}
