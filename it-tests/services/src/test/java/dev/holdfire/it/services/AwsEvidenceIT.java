package dev.holdfire.it.services;

import static dev.holdfire.it.services.AwsPeer.OK;
import static dev.holdfire.it.services.AwsPeer.error;
import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.isHeldAfterFailing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static dev.holdfire.it.services.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.services.AwsPeer.Table;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sqs.SqsClient;

/** What AWS's answers prove, and the retries that it prescribes. */
class AwsEvidenceIT implements AutoCloseable {
  private static final Reply FAILED_CONDITION = error(400, "ConditionalCheckFailedException");

  private static final Reply B_IS_LEFT =
      OK.body(
          "{'UnprocessedItems':{'t':[{'PutRequest':{'Item':{'id':{'S':'b'}}}}]}}"
              .replace('\'', '"'));

  private final AwsPeer aws = new AwsPeer();

  @Override
  public void close() throws Exception {
    aws.close();
  }

  @ForkedTest
  void aClientErrorOrThrottlingIsTurnedAway() throws IOException {
    for (Table table : aws.tables()) {
      for (Reply refusal : List.of(FAILED_CONDITION, error(503, "SlowDown"))) {
        aws.server.always(refusal);
        assertThat(isHeldAfterFailing(table.put()))
            .as("%s, %s", table.transport(), refusal)
            .isFalse();
      }
      aws.server.clear();
      aws.server.next(FAILED_CONDITION, FAILED_CONDITION, OK);
      write(() -> retryingThrice(() -> Tools.call(table.put())));
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(3);
    }
    try (ClosedPort closed = new ClosedPort()) {
      for (Table table : aws.tables(closed.port(), AwsPeer::quick)) {
        assertThat(isHeldAfterFailing(table.put())).as(table.transport()).isFalse();
      }
    }
  }

  @ForkedTest
  void aWriteThatIsSafeToRepeatStillLeavesATrace() {
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());
    SqsClient sqs = aws.client(SqsClient.builder());
    Callable<?> withToken = () -> dynamo.transactWriteItems(r -> r.clientRequestToken("mine"));

    aws.server.next(Reply.DROP, FAILED_CONDITION);
    assertThat(isHeldAfterFailing(withToken)).as("refused after a loss").isTrue();
    aws.server.always(error(400, "TransactionInProgressException"));
    assertThat(isHeldAfterFailing(withToken)).as("under way").isTrue();

    aws.server.always(Reply.DROP);
    assertThat(isHeldAfterFailing(() -> sqs.receiveMessage(r -> r.queueUrl(aws.server.url("/q")))))
        .isTrue();
  }

  @ForkedTest
  void aRetryMaySendTheUnprocessedItemsOfABatch() {
    DynamoDbClient sync = aws.client(DynamoDbClient.builder());
    DynamoDbAsyncClient async = aws.client(DynamoDbAsyncClient.builder());
    List<Function<BatchWriteItemRequest, BatchWriteItemResponse>> clients =
        List.of(sync::batchWriteItem, batch -> async.batchWriteItem(batch).join());

    for (var client : clients) {
      aws.server.next(B_IS_LEFT, B_IS_LEFT, OK);
      var left = new AtomicReference<>(Map.of("t", List.of(put("a"), put("b"))));
      write(
          () ->
              untilAllIsProcessed(
                  () -> {
                    var answer = client.apply(batchOf(left.get()));
                    left.set(answer.unprocessedItems());
                    return answer;
                  }));
      assertThat(left.get()).isEmpty();
      assertThat(aws.takeCount()).isEqualTo(3);

      aws.server.always(B_IS_LEFT);
      var whole = batchOf(Map.of("t", List.of(put("a"), put("b"))));
      assertThat(failedWrite(() -> untilAllIsProcessed(() -> client.apply(whole))))
          .hasMessageContaining("only the unprocessed items");
      assertThat(aws.takeCount()).as("the whole batch again").isEqualTo(1);
    }
  }

  @ForkedTest(bothWays = true)
  void aRetryMaySendOnlyTheFailedMessagesOfABatch() {
    SnsClient sns = aws.client(SnsClient.builder());
    Reply secondFailed =
        Reply.OK.body(
            "<PublishBatchResponse><PublishBatchResult><Failed><member><Id>1</Id></member></Failed>"
                + "</PublishBatchResult></PublishBatchResponse>");

    for (String again : List.of("b", "a")) {
      aws.server.always(secondFailed);
      Iterator<List<PublishBatchRequestEntry>> batches =
          List.of(List.of(message("0", "a"), message("1", "b")), List.of(message("0", again)))
              .iterator();
      failedWrite(
          () ->
              retryingThrice(
                  () -> {
                    var answer =
                        sns.publishBatch(r -> r.publishBatchRequestEntries(batches.next()));
                    throw new IllegalStateException("Failed: " + answer.failed());
                  }));
      assertThat(aws.takeCount()).as(again).isEqualTo(again.equals("b") ? 2 : onceInsteadOf(2));
    }
  }

  private static Object untilAllIsProcessed(Supplier<BatchWriteItemResponse> attempt) {
    RetryConfig config =
        RetryConfig.<BatchWriteItemResponse>custom()
            .intervalFunction(number -> 1L)
            .retryOnResult(answer -> !answer.unprocessedItems().isEmpty())
            .build();
    return Retry.of("batch", config).executeSupplier(attempt);
  }

  private static BatchWriteItemRequest batchOf(Map<String, List<WriteRequest>> items) {
    return BatchWriteItemRequest.builder().requestItems(items).build();
  }

  private static WriteRequest put(String id) {
    return WriteRequest.builder()
        .putRequest(r -> r.item(Map.of("id", AttributeValue.fromS(id))))
        .build();
  }

  private static PublishBatchRequestEntry message(String id, String text) {
    return PublishBatchRequestEntry.builder().id(id).message(text).build();
  }
}
