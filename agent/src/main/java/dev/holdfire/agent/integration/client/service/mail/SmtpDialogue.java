package dev.holdfire.agent.integration.client.service.mail;

import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.trace.AccountedCall;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The commands and replies of one call of the transport, inside a write. Only the reply to a
 * message's end says whether it was taken. The transport's error does not: it also throws after a
 * message went to some of its recipients, and lists a message whose reply was lost as unsent.
 */
final class SmtpDialogue {
  private static final ThreadLocal<@Nullable SmtpDialogue> CURRENT = new ThreadLocal<>();

  private final @Nullable SmtpDialogue outer = CURRENT.get();
  private final @Nullable Object accounted = AccountedCall.begin();
  private final @Nullable Send message;
  private SendOutcome outcome = SendOutcome.NEVER_SENT;
  private Stage stage = Stage.BEFORE_END;

  private enum Stage {
    BEFORE_END,
    AWAITING_VERDICT,
    DECIDED
  }

  private SmtpDialogue(@Nullable Send message) {
    this.message = message;
  }

  /** A connection that fails stands for the message that was to go over it. */
  static final class Connect {
    private Connect() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter() {
      return SendFrames.isInsideWrite() ? begin(null) : null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered,
        @Advice.Return boolean isConnected,
        @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof SmtpDialogue dialogue) {
        dialogue.leave();
        if (error != null) {
          dialogue.report(newSend(SendNature.WRITE), error);
        } else if (!isConnected) {
          // It lacks a password, which the session may yet supply.
          explain(null);
        }
      }
    }
  }

  static final class Message {
    private Message() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter() {
      return SendFrames.isInsideWrite() ? begin(newSend(SendNature.WRITE)) : null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof SmtpDialogue dialogue) {
        dialogue.leave();
        dialogue.report(dialogue.message, error);
      }
    }
  }

  /** NOOP and QUIT change nothing, however they end. */
  static final class Upkeep {
    private Upkeep() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter() {
      return SendFrames.isInsideWrite() ? begin(null) : null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof SmtpDialogue dialogue) {
        dialogue.leave();
        if (error != null) {
          explain(error);
        }
      }
    }
  }

  static final class Command {
    private Command() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) @Nullable String command) {
      SmtpDialogue dialogue = CURRENT.get();
      if (dialogue != null && command != null && endsMessage(command.strip())) {
        dialogue.stage = Stage.AWAITING_VERDICT;
        dialogue.outcome = SendOutcome.LOST;
      }
    }
  }

  static final class Reply {
    private Reply() {}

    /** The code is 0 if reading failed, and -1 if the server hung up or made no sense. */
    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Return int code) {
      SmtpDialogue dialogue = CURRENT.get();
      if (dialogue != null) {
        dialogue.replied(code);
      }
    }
  }

  private static boolean endsMessage(String command) {
    return command.equals(".") || (command.startsWith("BDAT ") && command.endsWith(" LAST"));
  }

  private static @Nullable Send newSend(SendNature nature) {
    return Installed.engine().clients().send("jakarta-mail", nature);
  }

  /** Ties a failure to a command that carries no message. */
  private static void explain(@Nullable Throwable error) {
    Send command = newSend(SendNature.HARMLESS);
    if (command != null) {
      command.ended(SendOutcome.LOST, error);
    }
  }

  private static SmtpDialogue begin(@Nullable Send message) {
    SmtpDialogue dialogue = new SmtpDialogue(message);
    CURRENT.set(dialogue);
    return dialogue;
  }

  private void leave() {
    CURRENT.set(outer);
    AccountedCall.end(accounted);
  }

  private void replied(int code) {
    if (stage != Stage.DECIDED && code >= 400 && code < 600) {
      outcome = SendOutcome.TURNED_AWAY;
    }
    if (stage == Stage.AWAITING_VERDICT) {
      stage = Stage.DECIDED;
      if (code >= 200 && code < 300) {
        outcome = SendOutcome.ANSWERED;
      }
    }
  }

  private void report(@Nullable Send send, @Nullable Throwable error) {
    if (send != null) {
      send.ended(error == null ? SendOutcome.ANSWERED : outcome, error);
    }
    // A server often hangs up after a refusal, and the transport then throws for its RSET.
    if (outcome == SendOutcome.TURNED_AWAY && Errors.isLoss(error)) {
      explain(error);
    }
  }
}
