package dev.holdfire.agent.engine.model;

/** What a client's request does at the far side if it arrives twice. */
public enum SendNature {
  WRITE,
  /** A read, model inference or a request for credentials. */
  HARMLESS,
  /** A write that the far side applies once, by a token or by its nature. */
  SELF_DEDUPLICATING,
  /** The same with a token that the client made up, so that a new request has a new one. */
  RESENDS_DEDUPLICATED
}
