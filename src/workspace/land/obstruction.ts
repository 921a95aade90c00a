/** Something of the user's keeps proven work from landing. The message says what, and how to clear it. */
export class Obstruction extends Error {}
