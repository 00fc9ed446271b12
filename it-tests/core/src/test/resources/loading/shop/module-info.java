/** Exports and opens nothing. */
module shop {
  requires dev.holdfire;
}
