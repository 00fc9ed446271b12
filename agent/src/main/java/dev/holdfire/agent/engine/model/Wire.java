package dev.holdfire.agent.engine.model;

/** What guarded services tell each other, and under which names, as in docs/services.md. */
public final class Wire {
  public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  /** The derived key that is the same for every host. */
  public static final String HOLDFIRE_KEY = "Holdfire-Key";

  public static final String INVOCATION_ID = "Holdfire-Invocation-Id";

  /** Marks an answer as a refusal by Holdfire. Its value says why. */
  public static final String REFUSAL = "Holdfire-Refusal";

  public static final String RUNNING = "running";
  public static final String IN_DOUBT = "in_doubt";
  public static final String APPLIED = "applied";
  public static final String AT_CAP = "at_cap";
  public static final String UNRECORDED = "unrecorded";

  // These are keys in MCP's _meta.
  public static final String META_KEY = "dev.holdfire/key";
  public static final String META_INVOCATION = "dev.holdfire/invocation";
  public static final String META_REFUSAL = "dev.holdfire/refusal";

  private Wire() {}
}
