package dev.holdfire.agent.engine.model;

/**
 * What a write's body, or one attempt of a retry in it, was seen doing in databases.
 *
 * @param mayStand whether any of its writes was committed, or still may be
 * @param wasUndone whether a confirmed rollback took back work of it
 * @param tookPart whether it wrote rows, or used a session that may write them later
 * @param failedHarmlessly whether a query failed, or no connection could be had
 */
public record DatabaseWork(
    boolean mayStand, boolean wasUndone, boolean tookPart, boolean failedHarmlessly) {
  public static final DatabaseWork NONE = new DatabaseWork(false, false, false, false);
}
