package dev.holdfire.agent.integration.jdbc;

import java.util.HashMap;
import java.util.Map;

/** The methods of JDBC that are hooked, by what they do. */
enum Operation {
  CONNECT("connect getConnection"),
  PREPARE("prepareStatement prepareCall"),
  EXECUTE("execute executeQuery executeUpdate executeLargeUpdate"),
  ADD_TO_BATCH("addBatch"),
  EXECUTE_BATCH("executeBatch executeLargeBatch"),
  CHANGE_ROW("insertRow updateRow deleteRow"),
  COMMIT("commit"),
  ROLL_BACK("rollback"),
  SET_SAVEPOINT("setSavepoint"),
  SET_AUTO_COMMIT("setAutoCommit"),
  /** Some databases commit before they change the level. */
  SET_ISOLATION("setTransactionIsolation"),
  CLOSE("close"),
  /** These may talk to the database, and change nothing in it. */
  SESSION("isValid getTransactionIsolation setReadOnly isReadOnly releaseSavepoint");

  static final Map<String, Operation> BY_METHOD = byMethod();

  private final String methods;

  Operation(String methods) {
    this.methods = methods;
  }

  /** Whether it writes or reads for the application. */
  boolean runsSql() {
    return this == EXECUTE || this == EXECUTE_BATCH || this == CHANGE_ROW;
  }

  /** Whether SQL inside it is the driver's or pool's own. A batch may be sent when it is full. */
  boolean isHousekeeping() {
    return !runsSql() && this != ADD_TO_BATCH;
  }

  /** Whether it may end a transaction, which matters also where no write is around it. */
  boolean mayEndTransaction() {
    return switch (this) {
      case COMMIT, ROLL_BACK, SET_AUTO_COMMIT, SET_ISOLATION, CLOSE -> true;
      default -> false;
    };
  }

  private static Map<String, Operation> byMethod() {
    Map<String, Operation> all = new HashMap<>();
    for (Operation operation : values()) {
      for (String method : operation.methods.split(" ", -1)) {
        all.put(method, operation);
      }
    }
    return Map.copyOf(all);
  }
}
