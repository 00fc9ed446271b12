package dev.holdfire.agent.integration.client.service.aws;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Operation;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendContext;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.service.Futures;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import net.bytebuddy.asm.Advice.AssignReturned.ToReturned;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.Response;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.internal.http.RequestExecutionContext;
import software.amazon.awssdk.core.traits.DefaultValueTrait;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.utils.Either;

/** Follows a call through the SDK's pipeline, and reads its request and errors. */
final class AwsAdvice {
  private static final ExecutionAttribute<ApiCall> CALL = new ExecutionAttribute<>("HoldfireCall");
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  /** Many services give a 400 where HTTP has a 409, and the SDK takes one for throttling. */
  private static final Pattern TOKEN_IN_USE =
      Pattern.compile("InProgress|Idempoten|Exists|Duplicate|Conflict|InUse");

  private AwsAdvice() {}

  private static @Nullable ApiCall callOf(RequestExecutionContext context) {
    return context.executionAttributes().getAttribute(CALL);
  }

  private static SendOutcome outcomeOf(ApiCall call, Throwable error) {
    if (!(error instanceof SdkServiceException answer)) {
      return call.send.outcomeOf(error);
    }
    int status = answer.statusCode();
    if (status / 100 == 4 && call.send.hasKey() && TOKEN_IN_USE.matcher(codeOf(answer)).find()) {
      return SendOutcome.UNPROVEN;
    }
    if (answer.isThrottlingException() || answer.isClockSkewException() || status / 100 == 3) {
      call.send.answerMeant(SendOutcome.TURNED_AWAY);
      return SendOutcome.TURNED_AWAY;
    }
    // S3 reports a late failure in the body of a 200.
    if (status < 300) {
      return SendOutcome.SERVER_ERROR;
    }
    // A failed dependency, such as an agent's action, may come after others that have run.
    return status == 424 ? SendOutcome.UNPROVEN : call.send.outcomeOf(status);
  }

  private static String codeOf(SdkServiceException error) {
    Object details = Classes.readField(error, "awsErrorDetails");
    return details == null ? "" : String.valueOf(Classes.readField(details, "errorCode"));
  }

  /** What a request says about being sent twice. The token is null unless the caller chose it. */
  private record Kind(SendNature nature, @Nullable String token) {
    private static final Set<String> TOKENS =
        Set.of(
            "callerreference",
            "clienttoken",
            "clientrequesttoken",
            "creationtoken",
            "creatorrequestid",
            "idempotencytoken",
            "messagededuplicationid");

    static Kind of(RequestExecutionContext context) {
      SdkRequest request = context.originalRequest();
      String operation =
          String.valueOf(
              context.executionAttributes().getAttribute(SdkExecutionAttribute.OPERATION_NAME));
      String service = request.getClass().getName().replaceFirst(".*\\.(\\w+)\\.model\\..*", "$1");
      if (AwsOperations.isHarmless(service, operation) && !addsToSession(operation, request)) {
        return new Kind(SendNature.HARMLESS, null);
      } else if (AwsOperations.isSafeToRepeat(service, operation)) {
        // The request is its own token, so that an answer to its repeat lifts the doubt.
        return new Kind(SendNature.SELF_DEDUPLICATING, operation + request.hashCode());
      }
      return isPartiQlRead(request) ? new Kind(SendNature.HARMLESS, null) : byTokens(request);
    }

    private static Kind byTokens(SdkRequest request) {
      boolean generatesToken = false;
      for (SdkField<?> field : request.sdkFields()) {
        // Glacier's account id is the one default that is no token.
        boolean isGenerated =
            field.containsTrait(DefaultValueTrait.class) && !field.memberName().equals("accountId");
        if (isGenerated || TOKENS.contains(field.memberName().toLowerCase(Locale.ROOT))) {
          Object token = request.getValueForField(field.memberName(), Object.class).orElse(null);
          if (isText(token)) {
            return new Kind(SendNature.SELF_DEDUPLICATING, (String) token);
          }
          generatesToken |= isGenerated && token == null;
        }
      }
      List<@Nullable Object> ids = ofEntries(request, "MessageDeduplicationId");
      // CloudFront has its token one level down.
      ids.addAll(ofEntries(request, "CallerReference"));
      if (!ids.isEmpty() && ids.stream().allMatch(Kind::isText)) {
        return new Kind(SendNature.SELF_DEDUPLICATING, ids.toString());
      }
      return new Kind(generatesToken ? SendNature.RESENDS_DEDUPLICATED : SendNature.WRITE, null);
    }

    /** Bedrock and SageMaker spell the member differently. */
    private static boolean addsToSession(String operation, SdkRequest request) {
      return AwsOperations.mayKeepSession(operation)
          && Stream.of("sessionId", "SessionId")
              .anyMatch(
                  member -> isText(request.getValueForField(member, Object.class).orElse(null)));
    }

    private static boolean isPartiQlRead(SdkRequest request) {
      if (!request.getClass().getName().contains(".dynamodb.")) {
        return false;
      }
      List<@Nullable Object> statements = ofEntries(request, "Statement");
      request.getValueForField("Statement", Object.class).ifPresent(statements::add);
      return !statements.isEmpty()
          && statements.stream()
              .allMatch(text -> text instanceof String sql && AwsOperations.isSelect(sql));
    }

    /**
     * The member's value in each structure or batch entry of the request that has such a member.
     */
    private static List<@Nullable Object> ofEntries(SdkRequest request, String member) {
      List<@Nullable Object> values = new ArrayList<>();
      for (SdkField<?> field : request.sdkFields()) {
        Object value = request.getValueForField(field.memberName(), Object.class).orElse(null);
        for (Object entry :
            value instanceof List<?> entries ? entries : Collections.singletonList(value)) {
          if (entry instanceof SdkPojo pojo) {
            pojo.sdkFields().stream()
                .filter(ofEntry -> ofEntry.memberName().equals(member))
                .forEach(ofEntry -> values.add(ofEntry.getValueOrDefault(pojo)));
          }
        }
      }
      return values;
    }

    private static boolean isText(@Nullable Object value) {
      return value instanceof String text && !text.isBlank();
    }
  }

  static final class Begin {
    private Begin() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(0))
    static SdkHttpFullRequest enter(
        @Advice.Argument(0) SdkHttpFullRequest request,
        @Advice.Argument(1) RequestExecutionContext context) {
      SendContext origin = Installed.engine().clients().here();
      if (origin == null) {
        return request;
      }
      Kind kind = Kind.of(context);
      Send send =
          origin.request(
              "aws-sdk",
              request.method().name(),
              request.getUri().toString(),
              request.firstMatchingHeader(IDEMPOTENCY_KEY).orElse(null),
              Operation.ofService(kind.nature(), kind.token()));
      context.executionAttributes().putAttribute(CALL, new ApiCall(send));
      Batch batch = Batch.of(context.originalRequest());
      if (batch != null && !send.mayCarry(batch.items())) {
        throw SdkClientException.create(
            "Holdfire did not send this batch: an earlier attempt has applied a part of it."
                + " Send only the unprocessed items again.");
      }
      String key = send.derivedKey();
      return key == null ? request : request.toBuilder().putHeader(IDEMPOTENCY_KEY, key).build();
    }
  }

  /**
   * Only the HTTP client is a layer. An interceptor's or a transformer's requests are their own.
   */
  static final class Transmit {
    private Transmit() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(1) RequestExecutionContext context) {
      ApiCall call = callOf(context);
      if (call == null) {
        if (SendFrames.isInsideWrite()) {
          // A hook on a class that has been renamed goes unnoticed anywhere else.
          Log.warnOnce("AWS SDK is not protected: this version's retry stage is unknown.");
        }
        return null;
      }
      call.transmits();
      return call.send.enterLayers();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Argument(1) RequestExecutionContext context,
        @Advice.Enter @Nullable Object displaced) {
      ApiCall call = callOf(context);
      if (call != null) {
        call.send.leaveLayers((Frame) displaced);
      }
    }
  }

  static final class Decide {
    private Decide() {}

    /** The oldest versions also ask before the first attempt. */
    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.FieldValue("context") RequestExecutionContext context,
        @Advice.FieldValue("lastException") @Nullable SdkException error) {
      ApiCall call = callOf(context);
      if (call == null || error == null) {
        return null;
      }
      call.deciding(outcomeOf(call, error), error);
      return call;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @ToReturned(typing = DYNAMIC)
    @SuppressWarnings("FutureReturnValueIgnored") // The library gets it back under its own type.
    static @Nullable Object exit(
        @Advice.Enter @Nullable Object entered,
        @Advice.Return(typing = DYNAMIC) @Nullable Object decision) {
      if (!(entered instanceof ApiCall call)) {
        return decision;
      }
      call.decided();
      return decision instanceof CompletableFuture<?> later
          ? later.thenApply(made -> overruled(made, call))
          : overruled(decision, call);
    }

    /** The form of a decision has changed twice over the SDK's versions. */
    private static @Nullable Object overruled(@Nullable Object decision, ApiCall call) {
      if (decision instanceof Boolean retries) {
        return retries && call.mayResend();
      } else if (decision instanceof Optional<?> delay) {
        return delay.filter(unused -> call.mayResend());
      } else if (decision instanceof Either<?, ?> either && either.left().isPresent()) {
        return call.mayResend() ? either : Either.right(Duration.ZERO);
      }
      return decision;
    }
  }

  static final class End {
    private End() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @ToReturned(typing = DYNAMIC)
    @SuppressWarnings("FutureReturnValueIgnored") // The library gets it back under its own type.
    static @Nullable Object exit(
        @Advice.Argument(1) RequestExecutionContext context,
        @Advice.Return @Nullable Object result,
        @Advice.Thrown @Nullable Throwable thrown) {
      if (result instanceof CompletableFuture<?> future) {
        // The retry stage may not have begun, if the client still waits for credentials.
        return SendFrames.isInsideWrite()
            ? Futures.observed(future, (response, error) -> ended(context, response, error))
            : future;
      }
      ended(context, result instanceof Response<?> sync ? sync.response() : null, thrown);
      return result;
    }

    private static void ended(
        RequestExecutionContext context, @Nullable Object response, @Nullable Throwable thrown) {
      ApiCall call = callOf(context);
      if (call != null) {
        Throwable error = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        call.ended(error == null ? SendOutcome.ANSWERED : outcomeOf(call, error), error);
        Batch batch = Batch.of(context.originalRequest());
        if (batch != null && response instanceof SdkResponse answer) {
          List<?> unprocessed = batch.unprocessedIn(answer);
          if (!unprocessed.isEmpty()) {
            call.send.answeredInPart(batch.items(), unprocessed);
          }
        }
      }
    }
  }

  /**
   * A write of many items, whose answer lists those that were not processed.
   *
   * @param entries as the request has them
   * @param listing the member of the answer that lists them
   */
  private record Batch(List<?> entries, String listing) {
    /** By the request's class: the members of the request and of the answer. */
    private static final Map<String, List<String>> MEMBERS =
        Map.of(
            "BatchWriteItemRequest", List.of("RequestItems", "UnprocessedItems"),
            "SendMessageBatchRequest", List.of("Entries", "Failed"),
            "PublishBatchRequest", List.of("PublishBatchRequestEntries", "Failed"),
            "PutEventsRequest", List.of("Entries", "Entries"),
            "PutRecordsRequest", List.of("Records", "Records"),
            "PutRecordBatchRequest", List.of("Records", "RequestResponses"));

    static @Nullable Batch of(SdkRequest request) {
      List<String> members = MEMBERS.get(request.getClass().getSimpleName());
      return members == null
          ? null
          : new Batch(
              entriesOf(request.getValueForField(members.get(0), Object.class)), members.get(1));
    }

    List<?> items() {
      return entries.stream().map(Batch::contentOf).toList();
    }

    List<?> unprocessedIn(SdkResponse answer) {
      List<?> listed = entriesOf(answer.getValueForField(listing, Object.class));
      if (listing.equals("UnprocessedItems")) {
        return listed;
      }
      List<@Nullable Object> failedIds = listed.stream().map(entry -> member(entry, "Id")).toList();
      List<Object> unprocessed = new ArrayList<>();
      for (int i = 0; i < entries.size(); i++) {
        boolean hasFailed =
            listing.equals("Failed")
                ? failedIds.contains(member(entries.get(i), "Id"))
                : listed.size() == entries.size() && member(listed.get(i), "ErrorCode") != null;
        if (hasFailed) {
          unprocessed.add(contentOf(entries.get(i)));
        }
      }
      return unprocessed;
    }

    /** DynamoDB keeps its entries by table. */
    private static List<?> entriesOf(Optional<Object> member) {
      Object value = member.orElse(null);
      List<Object> entries = new ArrayList<>(value instanceof List<?> list ? list : List.of());
      if (value instanceof Map<?, ?> tables) {
        tables.forEach(
            (table, writes) ->
                ((List<?>) writes).forEach(write -> entries.add(List.of(table, write))));
      }
      return entries;
    }

    /**
     * An entry's id only tells it from the others of its batch, and a retry may give it another.
     */
    private static Object contentOf(Object entry) {
      return entry instanceof SdkPojo pojo
          ? pojo.sdkFields().stream()
              .filter(field -> !field.memberName().equals("Id"))
              .map(field -> field.getValueOrDefault(pojo))
              .toList()
          : entry;
    }

    private static @Nullable Object member(Object entry, String name) {
      for (SdkField<?> field : ((SdkPojo) entry).sdkFields()) {
        if (field.memberName().equals(name)) {
          return field.getValueOrDefault(entry);
        }
      }
      return null;
    }
  }
}
