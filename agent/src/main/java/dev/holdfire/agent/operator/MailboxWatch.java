package dev.holdfire.agent.operator;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks into this process's {@link Mailbox}, and has a request answered on a thread of its own. */
public final class MailboxWatch implements Runnable {
  private final Supplier<Operator> operator;
  private @Nullable Path mailbox;
  private @Nullable UserPrincipal ownUser;
  private boolean isForbidden;

  public MailboxWatch(Supplier<Operator> operator) {
    this.operator = operator;
  }

  /** For one thread only. While nobody asks, it costs one look at a file's name. */
  @Override
  public void run() {
    try {
      if (mailbox == null && !isForbidden) {
        mailbox = Mailbox.ofThisProcess();
      }
      if (mailbox != null && mailbox.toFile().exists()) {
        take(mailbox);
      }
    } catch (NoSuchFileException withdrawn) {
      // The command has given up.
    } catch (SecurityException forbidden) {
      mailbox = null;
      isForbidden = true;
    } catch (IOException fault) {
      Log.warnOnce("A request of the ledger command cannot be read: " + fault);
    }
  }

  private void take(Path request) throws IOException {
    if (!Files.isRegularFile(request, NOFOLLOW_LINKS)
        || !Files.getOwner(request, NOFOLLOW_LINKS).equals(ownUser(request))) {
      Log.warnOnce(request + " is not this user's file, so the ledger command cannot use --pid.");
      return;
    }
    Instant written = Files.getLastModifiedTime(request).toInstant();
    if (written.plus(Mailbox.PATIENCE.multipliedBy(3)).isBefore(Instant.now())) {
      // Its command was killed, and may have meant an earlier process with this id.
      Files.delete(request);
      return;
    }
    FileChannel file = FileChannel.open(request, READ, WRITE, NOFOLLOW_LINKS);
    try {
      Files.delete(request);
      AgentThreads.create("operator", () -> Answering.answer(file, operator)).start();
    } catch (Throwable fault) {
      file.close();
      throw fault;
    }
  }

  /** The owner of a new file is this process's user on any system, also if that has no name. */
  private UserPrincipal ownUser(Path beside) throws IOException {
    if (ownUser == null) {
      Path own = Files.createTempFile(beside.getParent(), "holdfire", ".owner");
      try {
        ownUser = Files.getOwner(own);
      } finally {
        Files.delete(own);
      }
    }
    return ownUser;
  }
}
