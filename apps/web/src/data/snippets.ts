export interface Source {
  /** The server's origin. */
  url: string;
  experimentId: string;
  snapshot: string | null;
}

const FIELDS = `trial cultivar isolate replicate leaf dpi severityPercent grade lesionDiameterMm
      status mock withheld review modelSeverityPercent personSeverityPercent modelVersion`;

/** It has no quotation marks, so that each language can hold it as it is. */
function queryOf({ experimentId }: Source): string {
  return `query ($after: String, $snapshot: String) {
  leafRows(filter: { experimentIds: [${experimentId}] }, snapshot: $snapshot, first: 2000, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      ${FIELDS}
    }
  }
}`;
}

const r = (source: Source) => `library(httr2)

query <- "${queryOf(source)}"
snapshot <- ${source.snapshot === null ? 'NULL' : JSON.stringify(source.snapshot)}

pages <- list()
after <- NULL
repeat {
  reply <- request("${source.url}/graphql") |>
    req_auth_bearer_token(Sys.getenv("LEAFGRADE_TOKEN")) |>
    req_body_json(list(query = query, variables = list(after = after, snapshot = snapshot))) |>
    req_retry(max_tries = 3) |>
    req_error(is_error = function(response) FALSE) |>
    req_perform() |>
    resp_body_json(simplifyVector = TRUE)
  if (!is.null(reply$errors)) stop(reply$errors$message[1])
  page <- reply$data$leafRows
  pages <- c(pages, list(page$nodes))
  if (!page$pageInfo$hasNextPage) break
  after <- page$pageInfo$endCursor
}
leaves <- do.call(rbind, pages)
str(leaves)
`;

const python = (source: Source) => `import os
import pandas as pd
import requests

query = """${queryOf(source)}"""
variables = {"after": None, "snapshot": ${source.snapshot === null ? 'None' : JSON.stringify(source.snapshot)}}

rows = []
while True:
    reply = requests.post(
        "${source.url}/graphql",
        headers={"Authorization": f"Bearer {os.environ['LEAFGRADE_TOKEN']}"},
        json={"query": query, "variables": variables},
    ).json()
    if "errors" in reply:
        raise RuntimeError(reply["errors"][0]["message"])
    page = reply["data"]["leafRows"]
    rows += page["nodes"]
    if not page["pageInfo"]["hasNextPage"]:
        break
    variables["after"] = page["pageInfo"]["endCursor"]

leaves = pd.DataFrame(rows)
print(leaves)
`;

function curl(source: Source): string {
  const { url, experimentId, snapshot } = source;
  const table = snapshot === null ? '' : `?${new URLSearchParams({ snapshot })}`;
  return `# All rows and columns as one file. Also leaf.xlsx and leaf.parquet.
curl -sS --fail-with-body -H "Authorization: Bearer $LEAFGRADE_TOKEN" -o leaves.csv \\
  '${url}/files/experiments/${experimentId}/tables/leaf.csv${table}'

# Or page by page through GraphQL, with jq: a line of JSON for each row.
query='${queryOf(source)}'
snapshot='${JSON.stringify(snapshot).replaceAll("'", "'\\''")}'
after=null
while [ -n "$after" ]; do
  reply=$(jq -n --arg query "$query" --argjson after "$after" --argjson snapshot "$snapshot" \\
      '{query: $query, variables: {after: $after, snapshot: $snapshot}}' |
    curl -sS -H "Authorization: Bearer $LEAFGRADE_TOKEN" -H 'Content-Type: application/json' \\
      -d @- '${url}/graphql')
  jq -c 'if .errors then error(.errors[0].message) else .data.leafRows.nodes[] end' <<< "$reply"
  after=$(jq '.data.leafRows.pageInfo | select(.hasNextPage) | .endCursor' <<< "$reply")
done > leaves.jsonl
`;
}

/** Each fetches all of an experiment's rows, with the token from the environment. */
export const SNIPPETS = { R: r, Python: python, curl };
