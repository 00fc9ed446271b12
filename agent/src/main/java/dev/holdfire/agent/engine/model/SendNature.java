package dev.holdfire.agent.engine.model;

/** What a client's request does at the far side if it arrives twice. */
public enum SendNature {
  WRITE,
  /** A read or model inference. */
  HARMLESS,
  /** A write with a token that makes the far side apply it once. */
  SELF_DEDUPLICATING,
  /** The same with a token that the client made up, so that a new request has a new one. */
  RESENDS_DEDUPLICATED
}
