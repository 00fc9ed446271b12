package dev.holdfire.agent.integration.trace;

import org.jspecify.annotations.Nullable;

/**
 * Whose action it is that a hook sees.
 *
 * @param client the source under which a client reports its requests
 */
record Owner(Kind kind, @Nullable String client) {
  static final Owner APPLICATION = new Owner(Kind.APPLICATION, null);
  static final Owner PIPELINE = new Owner(Kind.PIPELINE, null);
  static final Owner HOUSEKEEPING = new Owner(Kind.HOUSEKEEPING, null);
  static final Owner CALLER = new Owner(Kind.CALLER, null);

  enum Kind {
    /** Also every library that Holdfire does not know. */
    APPLICATION,
    /** The application, through the operators of a reactive library. */
    PIPELINE,
    CLIENT,
    HOUSEKEEPING,
    /** Plumbing, which acts for whoever called it. */
    CALLER
  }

  static Owner ofClient(String source) {
    return new Owner(Kind.CLIENT, source);
  }
}
