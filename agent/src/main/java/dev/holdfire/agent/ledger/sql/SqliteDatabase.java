package dev.holdfire.agent.ledger.sql;

/** A SQLite file in WAL mode, with one connection each for reads, changes and the lease. */
final class SqliteDatabase implements Database {
  private final SqliteFile file;
  private final SqliteLine reader;
  private final GroupCommit writer;
  private final SqliteLine aside;

  SqliteDatabase(SqliteFile file) {
    this.file = file;
    this.reader = new SqliteLine(file);
    this.writer = new GroupCommit(file);
    this.aside = new SqliteLine(file);
  }

  @Override
  public int timesLost() {
    return file.timesLost();
  }

  @Override
  public Layout layout() {
    return file.layout();
  }

  @Override
  public <T> T read(Work<T> work) {
    long deadline = deadline();
    synchronized (reader) {
      return reader.run(deadline, work);
    }
  }

  @Override
  public <T> T scan(Work<T> work) {
    SqliteLine own = new SqliteLine(file);
    try {
      return own.run(deadline(), work);
    } finally {
      own.close();
    }
  }

  @Override
  public <T> T write(Work<T> work) {
    return writer.commit(work);
  }

  @Override
  public <T> T transact(Work<T> work) {
    return writer.commit(work);
  }

  @Override
  public <T> T writeAside(Work<T> work) {
    return aside.run(deadline(), session -> session.inTransaction(work));
  }

  @Override
  public void close() {
    reader.close();
    writer.close();
    aside.close();
  }

  private static long deadline() {
    return System.nanoTime() + PATIENCE.toNanos();
  }
}
