/** In characters. The dashboard states what the server enforces. */
export const PASSWORD_LENGTH = { least: 12, most: 128 };
