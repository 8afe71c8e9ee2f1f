// Who may do what. Every GraphQL field, type and route needs an entry here, or the walk fails.
import { DAY_5, planOf } from '../support/scored-trial.ts';

const READERS = ['viewer', 'editor', 'outsider', 'admin', 'readOnlyToken', 'adminToken'];

/** The outsider is an editor who is no member. Both tokens are personal ones of the admin's. */
export const ALLOWED = {
  public: ['stranger', ...READERS],
  reader: READERS,
  editor: ['editor', 'outsider', 'admin', 'adminToken'],
  admin: ['admin', 'adminToken'],
  signedIn: ['viewer', 'editor', 'outsider', 'admin'],
  signedInAdmin: ['admin'],
};

export const given = (args, ids) => (typeof args === 'function' ? args(ids) : args);

const PROTOCOL = 'protocol: "potato-late-blight"';
const one = ({ experiment }) => `id: ${experiment}`;
const within = ({ experiment }) => `experimentId: ${experiment}`;
// An old version, so that an edit which is allowed stops at a conflict and leaves the leaf to others.
const seen = ({ leaf }) => `{ id: ${leaf}, version: 0 }`;
const leaf =
  (more = '') =>
  (ids) =>
    `leaf: ${seen(ids)} ${more}`;
const BOX = '{ x: 0, y: 0, width: 64, height: 64 }';
const PLAN = planOf(['Cara', 'Sarpo', 'Marizqy']);

/**
 * A rule is who is allowed, and the arguments. Arguments that are a function of an experiment's ids
 * must get a non-member the same answer as ids that do not exist.
 */
export const QUERIES = {
  me: ['reader'],
  people: ['reader'],
  protocols: ['reader'],
  models: ['reader', PROTOCOL],
  experiments: ['reader'],
  cultivars: ['reader'],
  tokens: ['signedIn'],
  invitations: ['signedInAdmin'],
  labChanges: ['signedInAdmin'],
  experiment: ['reader', one],
  cultivar: ['reader', ({ cultivar }) => `name: "${cultivar}"`],
  image: ['reader', ({ image }) => `id: ${image}`],
  observation: ['reader', ({ leaf }) => `id: ${leaf}`],
  observations: ['reader', ({ image }) => `filter: { imageId: ${image} }`],
  leafRows: ['reader', ({ experiment }) => `filter: { experimentIds: [${experiment}] }`],
  analysis: ['reader', ({ experiment }) => `experimentIds: [${experiment}]`],
  planAdvice: ['reader', (ids) => `${within(ids)}, plan: ${PLAN}`],
  previewNames: ['reader', (ids) => `${within(ids)}, uploads: ["path=Marizqy/1/a.jpg"]`],
};

/** Those who are allowed call these in this order, so what would spoil the others comes last. */
export const MUTATIONS = {
  createToken: ['signedIn', 'name: "R"'],
  revokeToken: ['signedIn', 'id: 999999'],
  invite: ['signedInAdmin', 'role: ADMIN'],
  withdrawInvitation: ['signedInAdmin', 'id: 999999'],
  updatePerson: ['signedInAdmin', 'id: "nobody", role: ADMIN'],
  resetPassword: ['signedInAdmin', 'person: "nobody"'],
  defineProtocol: ['editor', 'protocol: { title: "Ours", basedOn: "potato-late-blight" }'],
  createExperiment: ['editor', 'name: "Another"'],
  improveModel: ['editor', PROTOCOL],
  adoptModel: ['editor', PROTOCOL],
  createExampleTrial: ['editor'],
  acceptLeaf: ['editor', leaf()],
  useModelGrade: ['editor', leaf()],
  includeLeaf: ['editor', leaf()],
  removeLeaf: ['editor', leaf()],
  scoreLeaf: ['editor', leaf('severityPercent: 5')],
  scoreSites: ['editor', leaf('sites: [{ reaction: HR }]')],
  excludeLeaf: ['editor', leaf('reason: OTHER, note: "Torn"')],
  paintLeaf: ['editor', leaf('cells: ""')],
  splitLeaf: ['editor', leaf('x1: 0, y1: 0, x2: 9, y2: 9')],
  mergeLeaves: ['editor', (ids) => leaf(`other: { id: ${ids.otherLeaf}, version: 0 }`)(ids)],
  linkLeaf: ['editor', (ids) => leaf(`sameAs: ${ids.otherLeaf}`)(ids)],
  moveLeaf: ['editor', (ids) => leaf(`replicateId: ${ids.replicate}`)(ids)],
  proposeMask: ['editor', ({ image }) => `imageId: ${image}, window: ${BOX}`],
  addLeaf: [
    'editor',
    ({ image }) => `imageId: ${image}, mask: { window: ${BOX}, width: 1, height: 1, cells: "" }`,
  ],
  placeImage: ['editor', ({ image }) => `id: ${image}, dpi: 3`],
  setScale: ['editor', ({ image }) => `id: ${image}, pixels: 100, millimetres: 10`],
  setImageWithdrawn: ['editor', ({ image }) => `id: ${image}, withdrawn: false`],
  takeSnapshot: ['editor', (ids) => `${within(ids)}, name: "Paper"`],
  undoScoreImport: ['editor', ({ scoreImport }) => `id: ${scoreImport}`],
  startValidation: ['editor', within],
  scoreBlind: ['editor', ({ blindLeaf }) => `id: ${blindLeaf}, severityPercent: 5`],
  updateEntry: ['editor', (ids) => `${within(ids)}, cultivar: "Cara", note: "Good"`],
  overrideControls: ['editor', ({ inoculation }) => `inoculationId: ${inoculation}`],
  dismissAlert: ['editor', (ids) => `${within(ids)}, key: "any"`],
  revertChange: ['editor', ({ change }) => `id: ${change}`],
  renameExperiment: ['editor', (ids) => `${one(ids)}, name: "Open"`],
  copyExperiment: ['editor', (ids) => `${one(ids)}, name: "Copy", date: "2026-05-01"`],
  mergeCultivars: ['editor', ({ cultivar }) => `name: "Alias", into: "${cultivar}"`],
  separateCultivar: ['editor', ({ synonym }) => `synonym: "${synonym}"`],
  savePlan: ['editor', (ids) => `${within(ids)}, plan: ${PLAN}`],
  lockExperiment: ['editor', one],
  unlockExperiment: ['admin', one],
  regradeExperiment: ['editor', one],
  restoreExperiment: ['editor', ({ deleted }) => `id: ${deleted}`],
  setMembers: ['editor', within],
  deleteExperiment: ['editor', one],
};

/** Too slow to run for those who are allowed. Other tests do. */
export const ONLY_REFUSED = ['createExampleTrial', 'improveModel'];

const study =
  (path) =>
  ({ experiment }) => ({ path: `/brapi/v2${path}?studyDbId=${experiment}` });
const at = (path) => (ids) => ({ path: path.replace(/:(\w+)/, (_, name) => ids[name]) });

/** The second entry gives the `path`, unless it is the route's own, and any `body`. */
export const ROUTES = {
  'GET /healthz': ['public'],
  // Without a query, it only leads to the explorer.
  'GET /graphql': ['reader', { path: '/graphql?query={me{id}}' }],
  'GET /auth/state': ['public'],
  'POST /auth/sign-in': ['public', { body: {} }],
  'POST /auth/invitation': ['public', { body: {} }],
  'POST /auth/join': ['public', { body: {} }],
  'POST /auth/sign-out': ['public', { body: {} }],
  'POST /auth/password': ['signedIn', { body: { current: '', password: '' } }],

  'GET /files/images/:id/original': ['reader', at('/files/images/:image/original')],
  'GET /files/images/:id/preview.jpg': ['reader', at('/files/images/:image/preview.jpg')],
  'GET /files/images/:id/window.jpg': [
    'reader',
    at('/files/images/:image/window.jpg?box=0,0,64,64'),
  ],
  'GET /files/grades/:id/small.jpg': ['reader', at('/files/grades/:grade/small.jpg')],
  'GET /files/grades/:id/large.jpg': ['reader', at('/files/grades/:grade/large.jpg')],
  'GET /files/grades/:id/heat.png': ['reader', at('/files/grades/:grade/heat.png')],
  'GET /files/experiments/:id/labels.pdf': [
    'reader',
    at('/files/experiments/:experiment/labels.pdf'),
  ],
  'GET /files/experiments/:id/tables/:file': [
    'reader',
    at('/files/experiments/:experiment/tables/leaf.csv'),
  ],
  'PUT /files/experiments/:id/images': ['editor', at('/files/experiments/:experiment/images')],
  'GET /files/protocols/:name/corrections.zip': [
    'reader',
    { path: '/files/protocols/potato-late-blight/corrections.zip' },
  ],
  'PUT /files/protocols/:name/models': [
    'admin',
    { path: '/files/protocols/potato-late-blight/models' },
  ],
  'GET /files/experiments/:id/archive.zip': [
    'reader',
    at('/files/experiments/:experiment/archive.zip'),
  ],
  'PUT /files/archives': ['editor'],
  'PUT /files/scores': ['editor', at('/files/scores?experimentId=:experiment&preview=true')],
  'PUT /files/lists/cultivars': ['editor'],
  'PUT /files/lists/photos': ['editor'],

  'GET /brapi/v2/serverinfo': ['reader'],
  'GET /brapi/v2/commoncropnames': ['reader'],
  'GET /brapi/v2/programs': ['reader'],
  'GET /brapi/v2/locations': ['reader'],
  'GET /brapi/v2/observationlevels': ['reader'],
  'GET /brapi/v2/trials': ['reader', study('/trials')],
  'GET /brapi/v2/studies': ['reader', study('/studies')],
  'GET /brapi/v2/studies/:studyDbId': ['reader', at('/brapi/v2/studies/:experiment')],
  'GET /brapi/v2/germplasm': ['reader', study('/germplasm')],
  'GET /brapi/v2/variables': ['reader', study('/variables')],
  'GET /brapi/v2/observationunits': ['reader', study('/observationunits')],
  'GET /brapi/v2/observations': ['reader', study('/observations')],
  'GET /brapi/v2/observations/table': ['reader', study('/observations/table')],
  'POST /brapi/v2/search/variables': [
    'reader',
    ({ experiment }) => ({ body: { studyDbIds: [experiment] } }),
  ],
  'POST /brapi/v2/observations': [
    'editor',
    ({ unit }) => ({
      body: [
        {
          observationUnitDbId: unit,
          observationVariableDbId: 'severity',
          value: '7',
          observationTimeStamp: DAY_5,
        },
      ],
    }),
  ],
  'PUT /brapi/v2/observations': [
    'editor',
    ({ unit }) => ({ body: { [`${unit}.day-5.severity`]: { value: '8' } } }),
  ],
  'POST /brapi/v2/images': ['editor', ({ unit }) => ({ body: [{ observationUnitDbId: unit }] })],
  'PUT /brapi/v2/images/:imageDbId': [
    'editor',
    ({ posted }) => ({ path: `/brapi/v2/images/${posted}`, body: {} }),
  ],
  'PUT /brapi/v2/images/:imageDbId/imagecontent': [
    'editor',
    at('/brapi/v2/images/:posted/imagecontent'),
  ],
};

/** Where routers are mounted. Express does not say. */
export const MOUNTS = ['/auth', '/files', '/brapi/v2'];

/** Reached only through a root field that has checked access. All their fields follow that field's rule. */
export const GUARDED_TYPES = `
  Experiment Progress Entry Inoculation Replicate Image NameReading Observation LeftOut Site Grade
  Box Lesion Mask ProposedMask Flag Change Exclusion Validation BlindLeaf Agreement ModelCheck
  Plan PlannedCultivar PlannedPlace PlanAdvice NameAdvice Monitor Alert Appointment WaitingLeaf
  Analysis AnalysedTrait AnalysedInoculation CultivarResult IsolateResult ReplicateMean AdjustedMean
  CheckDifference PairDifference Group FTest Variance Batch Control Note ProgressCurve ProgressPoint
  Reproduction Protocol Me Invitation ApiToken NewPassword LeafRow DiseaseShare Snapshot ScoreImport
  DiseaseSummary LeafDisease ModelErrors Teaching`
  .trim()
  .split(/\s+/);

/** Experiments share these, so a field could lead from an open one to a hidden one. Each is listed. */
export const SHARED_TYPES = {
  Cultivar: ['id', 'name', 'synonyms', 'nearMisses', 'entries'],
  Isolate: ['id', 'name', 'mock'],
  Model: ['name', 'sha256', 'parent', 'terms', 'teaching'],
  ModelVersion: ['version', 'author', 'createdAt', 'adopted', 'warnings', 'model'],
  ProtocolModels: ['protocol', 'current', 'notice', 'corrections', 'versions'],
  Person: ['id', 'name', 'email', 'role', 'disabled'],
};
