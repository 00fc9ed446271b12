package dev.holdfire.agent.integration.client.service.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.service.RedisCommands;
import io.lettuce.core.RedisException;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.MultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.RedisCommand;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Follows a tool's commands from their dispatch to their replies. */
final class LettuceAdvice {
  /** As Lettuce says it when it is set not to reconnect. */
  private static final String DISCONNECTED = "Connection disconnected";

  /** By the innermost command, since each writer on its way wraps it anew. */
  private static final WeakIdentityMap<Object, Tag> TAGS = new WeakIdentityMap<>();

  /** By the output that collects a transaction's replies. */
  private static final WeakIdentityMap<Object, Transaction> TRANSACTIONS = new WeakIdentityMap<>();

  private LettuceAdvice() {}

  /** The commands that a broken connection left unanswered, in order. Lettuce skips failed ones. */
  static Collection<RedisCommand<?, ?, ?>> toReplay(
      Collection<RedisCommand<?, ?, ?>> unanswered, Object endpoint) {
    List<RedisCommand<?, ?, ?>> stopped = new ArrayList<>();
    List<RedisCommand<?, ?, ?>> sinceMulti = new ArrayList<>();
    for (RedisCommand<?, ?, ?> command : unanswered) {
      String name = nameOf(command);
      if (!sinceMulti.isEmpty() || (name.equals("MULTI") && !command.isDone())) {
        sinceMulti.add(command);
      }
      Tag tag = command.isDone() ? null : tagOf(command);
      if (tag != null && !tag.mayReplay(!sinceMulti.isEmpty())) {
        // A MULTI that went out alone would swallow the commands of other callers.
        stopped.addAll(sinceMulti);
        sinceMulti.clear();
        stopped.add(command);
        if (tag.transaction != null) {
          stopped.addAll(tag.transaction.commands());
        }
      }
      if (name.equals("EXEC") || name.equals("DISCARD")) {
        sinceMulti.clear();
      }
    }
    stopped.forEach(LettuceAdvice::disconnect);
    return unanswered;
  }

  private static void disconnect(RedisCommand<?, ?, ?> command) {
    if (!command.isDone()) {
      command.completeExceptionally(new RedisException(DISCONNECTED));
    }
  }

  private static void tag(RedisCommand<?, ?, ?> command) {
    // A connection to replicas dispatches each command again, on the node that it chose.
    if (tagOf(command) == null) {
      Send send = newSend(isRead(command) ? SendNature.HARMLESS : SendNature.WRITE);
      if (send != null) {
        TAGS.put(CommandWrapper.unwrap(command), new Tag(send, null, true));
      }
    }
  }

  private static @Nullable Send newSend(SendNature nature) {
    return Installed.engine().clients().send("lettuce", nature);
  }

  private static @Nullable Tag tagOf(RedisCommand<?, ?, ?> command) {
    return TAGS.get(CommandWrapper.unwrap(command));
  }

  private static String nameOf(RedisCommand<?, ?, ?> command) {
    return new String(command.getType().getBytes(), US_ASCII).toUpperCase(Locale.ROOT);
  }

  /** An EXEC that has a write before it belongs to a {@link Transaction}. */
  private static boolean isRead(RedisCommand<?, ?, ?> command) {
    String name = nameOf(command);
    CommandArgs<?, ?> arguments = command.getArgs();
    return (name.equals("EXEC") && command.getOutput() instanceof MultiOutput)
        || RedisCommands.isRead(name, () -> arguments == null ? "" : arguments.toCommandString());
  }

  private static final class Tag {
    final Send send;
    final @Nullable Transaction transaction;

    /** False for a queued command, whose reply is its transaction's. */
    final boolean endsTheSend;

    volatile boolean isSent;
    volatile boolean hasReplyBegun;
    volatile @Nullable SendOutcome replied;

    Tag(Send send, @Nullable Transaction transaction, boolean endsTheSend) {
      this.send = send;
      this.transaction = transaction;
      this.endsTheSend = endsTheSend;
    }

    boolean mayReplay(boolean afterItsMulti) {
      return transaction == null
          ? send.mayResend(SendOutcome.LOST, null)
          : transaction.mayReplay(afterItsMulti);
    }

    void failed(@Nullable Throwable error) {
      if (endsTheSend && (transaction == null || !transaction.isBroken)) {
        send.ended(endingWith(error), error);
      }
    }

    private SendOutcome endingWith(@Nullable Throwable error) {
      SendOutcome reply = replied;
      if (reply != null) {
        return reply;
      } else if (error == null && hasReplyBegun) {
        // A subscriber that wants only the first element cancels in the middle of the reply.
        return SendOutcome.ANSWERED;
      }
      return isSent ? SendOutcome.LOST : SendOutcome.NEVER_SENT;
    }

    void written() {
      isSent = true;
      hasReplyBegun = false;
      replied = null;
      if (transaction != null) {
        transaction.isDecided = false;
        if (endsTheSend) {
          transaction.isExecSent = true;
        }
      }
    }
  }

  /** A MULTI from a tool's first write in it to its EXEC. It is one send, stopped as a whole. */
  private static final class Transaction {
    final Send send;
    final Queue<WeakReference<RedisCommand<?, ?, ?>>> members = new ConcurrentLinkedQueue<>();
    volatile boolean isExecSent;
    volatile boolean isDecided;
    volatile boolean isBroken;

    Transaction(Send send) {
      this.send = send;
    }

    void add(RedisCommand<?, ?, ?> command, boolean isExec) {
      TAGS.put(CommandWrapper.unwrap(command), new Tag(send, this, isExec));
      members.add(new WeakReference<>(command));
      if (isBroken) {
        // On the new connection it would run at once, without the rest.
        disconnect(command);
      }
    }

    /** Only a transaction that starts again from its MULTI, and cannot have run, is safe. */
    boolean mayReplay(boolean afterItsMulti) {
      if (!isBroken && !isDecided && (isExecSent || !afterItsMulti)) {
        isDecided = true;
        isBroken = !send.mayResend(SendOutcome.LOST, null);
      }
      return !isBroken;
    }

    /** Hands each over once, so that stopping a long transaction takes linear time. */
    List<RedisCommand<?, ?, ?>> commands() {
      List<RedisCommand<?, ?, ?>> commands = new ArrayList<>();
      for (var member = members.poll(); member != null; member = members.poll()) {
        RedisCommand<?, ?, ?> command = member.get();
        if (command != null) {
          commands.add(command);
        }
      }
      return commands;
    }
  }

  /** Runs before {@link Dispatch}, on connections that can hold a transaction. */
  static final class Prepare {
    private Prepare() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(
        @Advice.FieldValue("multi") @Nullable Object open,
        @Advice.Return RedisCommand<?, ?, ?> command) {
      boolean isExec = open == null && command.getOutput() instanceof MultiOutput;
      Object replies = isExec ? command.getOutput() : open;
      if (replies == null || tagOf(command) != null) {
        return;
      }
      Transaction transaction = TRANSACTIONS.get(replies);
      if (transaction == null && SendFrames.isInsideWrite() && !isRead(command)) {
        Send send = newSend(SendNature.WRITE);
        if (send != null) {
          transaction = TRANSACTIONS.computeIfAbsent(replies, () -> new Transaction(send));
        }
      }
      if (transaction != null) {
        transaction.add(command, isExec);
        if (isExec) {
          TRANSACTIONS.remove(replies);
        }
      }
    }
  }

  static final class Dispatch {
    private Dispatch() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object commands) {
      if (!SendFrames.isInsideWrite()) {
        return;
      }
      for (Object one : commands instanceof Collection<?> batch ? batch : List.of(commands)) {
        tag((RedisCommand<?, ?, ?>) one);
      }
    }
  }

  static final class Write {
    private Write() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) RedisCommand<?, ?, ?> command) {
      Tag tag = tagOf(command);
      if (tag != null) {
        tag.written();
      }
    }
  }

  static final class Decode {
    private Decode() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) RedisCommand<?, ?, ?> command) {
      Tag tag = tagOf(command);
      if (tag != null) {
        tag.hasReplyBegun = true;
      }
    }
  }

  static final class Answer {
    private Answer() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) RedisCommand<?, ?, ?> command) {
      Tag tag = tagOf(command);
      if (tag == null || command.isDone()) {
        return;
      }
      CommandOutput<?, ?, ?> output = command.getOutput();
      String error = output == null ? null : output.getError();
      boolean isDiscarded = output instanceof MultiOutput<?, ?> exec && exec.get().wasDiscarded();
      SendOutcome how =
          error == null && isDiscarded
              ? SendOutcome.TURNED_AWAY
              : RedisCommands.outcomeOfReply(nameOf(command), error);
      if (tag.endsTheSend) {
        tag.replied = how;
        tag.send.ended(how, null);
      }
      if (error == null) {
        // After an error, a cluster may redirect it.
        TAGS.remove(CommandWrapper.unwrap(command));
      }
    }
  }

  /** The innermost command hears of a failure before any future does. */
  static final class Fail {
    private Fail() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.This Object command,
        @Advice.Argument(value = 0, optional = true) @Nullable Throwable error) {
      Tag tag = TAGS.remove(command);
      if (tag != null) {
        tag.failed(error);
      }
    }
  }
}
