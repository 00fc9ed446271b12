/** Holdfire's annotations and API. */
module dev.holdfire {
  requires static org.jspecify;

  exports dev.holdfire;
}
