package dev.holdfire.agent.engine.model;

/** What a SQL statement may do. */
public enum SqlKind {
  QUERY,
  /** It changes rows, which a rollback takes back. */
  ROWS,
  /** It may do anything, and may commit the transaction around it, as DDL and procedures can. */
  OTHER
}
