package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.heap.Classes;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a commit that was turned down from one whose answer may have been lost. */
public final class CommitErrors {
  private static final int MAX_CAUSES = 64;

  /**
   * The SQLSTATE classes in which a database objects to the work itself: data, constraints,
   * transaction state, serialization and deadlock, syntax and access, locks, and triggers. 40003 is
   * the standard's own "completion unknown".
   */
  private static final Pattern OBJECTION = Pattern.compile("(?!40003)(2[12357]|4[0245]|55|P0)...");

  /** What is found wrong without an error from the database, mostly as JPA flushes. */
  private static final Set<String> FOUND_BEFORE_COMMIT =
      Set.of(
          "org.springframework.transaction.UnexpectedRollbackException",
          "org.springframework.dao.OptimisticLockingFailureException",
          "org.springframework.dao.DataIntegrityViolationException",
          "jakarta.persistence.OptimisticLockException",
          "jakarta.validation.ConstraintViolationException",
          "org.hibernate.StaleStateException",
          "org.hibernate.TransientObjectException");

  private CommitErrors() {}

  /** The database has the last word, as Spring translates some lost connections to these types. */
  public static boolean proveRollback(Throwable error) {
    boolean isProven = false;
    Throwable link = error;
    for (int depth = 0; link != null && depth < MAX_CAUSES; depth++, link = link.getCause()) {
      if (link instanceof SQLException sql) {
        if (sql.getSQLState() == null || !OBJECTION.matcher(sql.getSQLState()).matches()) {
          return false;
        }
        isProven = true;
      }
      isProven |= Classes.descendsFrom(link.getClass(), FOUND_BEFORE_COMMIT::contains);
    }
    return isProven;
  }
}
