package dev.holdfire.agent.operator;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.operator.Messages.Line;
import dev.holdfire.agent.operator.Messages.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Works on the ledger of another process, through its {@link Mailbox}. */
public final class RemoteOperator implements Operator {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);

  /** Longer than any statement of a ledger may take. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(6);

  private final Target target;

  /** The other process. */
  public interface Target {
    ProcessHandle process();

    /** A new file that only the process's user can read, in the folder of its mailbox. */
    Path createTempFile() throws IOException;

    String mailboxName() throws IOException;
  }

  public RemoteOperator(Target target) {
    this.target = target;
  }

  @Override
  public long list(Records.Filter filter, Consumer<Records.Call> each) {
    return ask(new Request(filter, null, null), line -> each.accept(requireNonNull(line.call())));
  }

  @Override
  public Dossier show(UUID id) {
    List<Dossier> answer = new ArrayList<>();
    ask(new Request(null, id, null), line -> answer.add(requireNonNull(line.dossier())));
    return answer.get(0);
  }

  @Override
  public void change(Order order, Consumer<Result> each) {
    ask(new Request(null, null, order), line -> each.accept(requireNonNull(line.result())));
  }

  private long ask(Request request, Consumer<Line> each) {
    boolean mayHaveChanged = false;
    try (FileChannel file = deliver(Mailbox.GREETING + "\n" + Messages.write(request))) {
      mayHaveChanged = request.change() != null && !request.change().isTrial();
      BufferedReader answer = new BufferedReader(new InputStreamReader(new Tail(file), US_ASCII));
      while (true) {
        Line line = Messages.read(String.valueOf(answer.readLine()), Line.class);
        if (line.failure() != null) {
          throw new LedgerException(line.failure(), line.mayHaveBeenStored());
        } else if (line.end() != null) {
          return line.end();
        }
        each.accept(line);
      }
    } catch (IOException fault) {
      String why = fault instanceof FileSystemException ? fault.toString() : fault.getMessage();
      throw new LedgerException(
          "process " + target.process().pid() + " cannot be asked: " + why, mayHaveChanged);
    }
  }

  /** Returns once the process has taken the request, with the file at the place of the answer. */
  private FileChannel deliver(String request) throws IOException {
    Path own = target.createTempFile();
    Path mailbox = own.resolveSibling(target.mailboxName());
    // A request that is left behind would be carried out after its command was interrupted.
    Thread withdrawal = new Thread(() -> withdraw(own, mailbox));
    Runtime.getRuntime().addShutdownHook(withdrawal);
    FileChannel file = FileChannel.open(own, READ, WRITE, NOFOLLOW_LINKS);
    try {
      Channels.newOutputStream(file).write(request.getBytes(US_ASCII));
      long deadline = System.nanoTime() + Mailbox.PATIENCE.toNanos();
      while (!link(mailbox, own)) {
        pause(deadline, "the file " + mailbox + " is in the way, and it has not taken that");
      }
      awaitTaking(own, mailbox, deadline);
      return file;
    } catch (IOException fault) {
      file.close();
      throw fault;
    } finally {
      withdraw(own, mailbox);
      Runtime.getRuntime().removeShutdownHook(withdrawal);
    }
  }

  private void awaitTaking(Path own, Path mailbox, long deadline) throws IOException {
    try {
      while (isSameFile(own, mailbox)) {
        pause(
            deadline,
            "it has not answered. It may be paused, or run a release of Holdfire without --pid");
      }
    } catch (IOException late) {
      // Whoever removes the name has the request.
      if (isSameFile(own, mailbox) && Files.deleteIfExists(mailbox)) {
        throw late;
      }
    }
  }

  private static boolean link(Path mailbox, Path own) throws IOException {
    try {
      Files.createLink(mailbox, own);
      return true;
    } catch (FileAlreadyExistsException anotherCommandsTurn) {
      return false;
    }
  }

  private static boolean isSameFile(Path own, Path mailbox) throws IOException {
    try {
      return Files.isSameFile(own, mailbox);
    } catch (NoSuchFileException taken) {
      return false;
    }
  }

  private static void withdraw(Path own, Path mailbox) {
    try {
      if (isSameFile(own, mailbox)) {
        Files.deleteIfExists(mailbox);
      }
      Files.deleteIfExists(own);
    } catch (IOException fault) {
      Log.warnOnce("A temporary file is left behind: " + fault);
    }
  }

  private void pause(long deadline, String ifLate) throws IOException {
    if (!target.process().isAlive()) {
      throw new IOException("it has exited");
    } else if (System.nanoTime() - deadline > 0) {
      throw new IOException(ifLate);
    }
    LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
  }

  /** Reads a file that is still being written, and so never reaches an end. */
  private final class Tail extends InputStream {
    private final FileChannel file;

    Tail(FileChannel file) {
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      long deadline = System.nanoTime() + LONGEST_SILENCE.toNanos();
      while (file.size() == file.position()) {
        pause(deadline, "it has stopped answering");
      }
      int count = file.read(ByteBuffer.wrap(into, offset, length));
      if (count < 0) {
        throw new IOException("its answer broke off; see its log");
      }
      return count;
    }
  }
}
