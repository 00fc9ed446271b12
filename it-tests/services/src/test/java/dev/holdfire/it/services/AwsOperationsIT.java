package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.services.AwsPeer.Table;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** Which operations of JSON, query and REST services are writes, and which deduplicate. */
class AwsOperationsIT implements AutoCloseable {
  private static final RequestBody TEXT = RequestBody.fromString("text");
  private static final TransactWriteItem ITEM = TransactWriteItem.builder().build();
  private static final BatchStatementRequest SELECT =
      BatchStatementRequest.builder().statement("SELECT n FROM t").build();

  private final AwsPeer aws = new AwsPeer();
  private final String queue = aws.server.url("/1/queue.fifo");

  @Override
  public void close() throws Exception {
    aws.close();
  }

  @ForkedTest(bothWays = true)
  void writesOfEveryProtocolAreStopped() {
    S3Client s3 = s3();
    S3AsyncClient s3Async = aws.client(S3AsyncClient.builder().forcePathStyle(true));
    SnsClient sns = aws.client(SnsClient.builder());
    SqsClient sqs = aws.client(SqsClient.builder());
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());

    assertEachIsSent(
        onceInsteadOf(3),
        () -> s3.putObject(r -> r.bucket("files").key("a"), TEXT),
        () -> s3.deleteObject(r -> r.bucket("files").key("a")),
        () ->
            s3Async
                .putObject(r -> r.bucket("files").key("a"), AsyncRequestBody.fromString("t"))
                .get(),
        () -> sns.publish(r -> r.topicArn("topic").message("hi")),
        () -> sqs.sendMessage(r -> r.queueUrl(queue).messageBody("hi").messageDeduplicationId("")),
        () -> sqs.sendMessageBatch(r -> r.queueUrl(queue).entries(queued("a"), queued(null))),
        () -> sns.publishBatch(r -> r.publishBatchRequestEntries(published(null), published("b"))),
        () -> dynamo.executeStatement(r -> r.statement("UPDATE t SET n = n + 1 WHERE id = 1")));
  }

  @ForkedTest
  void readsAndInferenceKeepTheirRetries() {
    S3Client s3 = s3();
    SnsClient sns = aws.client(SnsClient.builder());
    SqsClient sqs = aws.client(SqsClient.builder());
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());
    BedrockRuntimeClient bedrock = aws.client(BedrockRuntimeClient.builder());

    assertEachIsSent(
        3,
        () -> s3.getObjectAsBytes(r -> r.bucket("files").key("a")),
        () -> s3.headObject(r -> r.bucket("files").key("a")),
        sns::listTopics,
        () -> sqs.getQueueUrl(r -> r.queueName("queue")),
        () -> dynamo.query(r -> r.tableName("t")),
        () -> dynamo.transactGetItems(r -> r.transactItems(List.of())),
        () -> dynamo.executeStatement(r -> r.statement("select * from t")),
        () -> dynamo.batchExecuteStatement(r -> r.statements(SELECT)),
        () -> bedrock.invokeModel(r -> r.modelId("model").body(SdkBytes.fromUtf8String("{}"))));
  }

  @ForkedTest(settings = Tools.READ_ONLY_URLS)
  @Tag("slow")
  void aListedUrlIsARead() {
    S3Client s3 = s3();

    assertEachIsSent(3, () -> s3.putObject(r -> r.bucket("listed").key("a"), TEXT));
  }

  @ForkedTest
  void requestsThatDeduplicateThemselvesKeepTheirRetries() {
    S3Client s3 = s3();
    SnsClient sns = aws.client(SnsClient.builder());
    SqsClient sqs = aws.client(SqsClient.builder());
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());

    assertEachIsSent(
        3,
        () -> dynamo.transactWriteItems(r -> r.transactItems(ITEM)),
        () -> dynamo.transactWriteItems(r -> r.transactItems(ITEM).clientRequestToken("mine")),
        () -> sqs.sendMessage(r -> r.queueUrl(queue).messageBody("hi").messageDeduplicationId("a")),
        () -> sqs.sendMessageBatch(r -> r.queueUrl(queue).entries(queued("a"), queued("b"))),
        () -> sns.publish(r -> r.topicArn("topic").message("hi").messageDeduplicationId("a")),
        () -> sns.publishBatch(r -> r.publishBatchRequestEntries(published("a"), published("b"))),
        () -> sns.publish(r -> r.overrideConfiguration(o -> o.putHeader("idempotency-key", "k"))),
        () -> sqs.receiveMessage(r -> r.queueUrl(queue)),
        () -> sqs.deleteMessage(r -> r.queueUrl(queue).receiptHandle("h")),
        () -> s3.completeMultipartUpload(r -> r.bucket("files").key("a").uploadId("u")),
        () -> s3.uploadPart(r -> r.bucket("files").key("a").uploadId("u").partNumber(1), TEXT));
  }

  @ForkedTest
  void aRetryInTheBodyMayRepeatOnlyATokenThatTheCallerChose() {
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());

    assertEachIsSent(
        3, () -> retryingThrice(() -> dynamo.transactWriteItems(r -> r.transactItems(ITEM))));

    aws.server.next(Reply.DROP, Reply.DROP, Reply.DROP, AwsPeer.OK);
    Callable<?> succeedingLate =
        () -> {
          retryingThrice(
              () -> dynamo.transactWriteItems(r -> r.transactItems(ITEM).clientRequestToken("t")));
          throw new IllegalStateException("Something else, which the tool swallows");
        };
    assertThat(isInDoubtAfterSwallowing(succeedingLate)).isFalse();
    assertThat(aws.takeCount()).isEqualTo(4);
  }

  @ForkedTest
  void anIdempotentToolsKeyIsSignedAndTheSameOnEveryAttempt() throws GeneralSecurityException {
    S3Client s3 = s3();
    DynamoDbClient dynamo = aws.client(DynamoDbClient.builder());
    List<Callable<?>> writes = new ArrayList<>(aws.tables().stream().map(Table::put).toList());
    writes.add(() -> s3.putObject(r -> r.bucket("files").key("a"), TEXT));
    writes.add(() -> dynamo.transactWriteItems(r -> r.transactItems(ITEM)));
    for (Callable<?> write : writes) {
      aws.server.always(Reply.status(500));
      String key = "schlüssel\r\n" + Fork.unique().repeat(300);
      ignoringErrors(() -> Tools.idempotent(key, write));
      ignoringErrors(() -> Tools.idempotent(key, write));

      List<Received> requests = aws.server.requests();
      assertThat(aws.takeCount()).isEqualTo(6);
      assertThat(requests.stream().map(request -> request.header("Idempotency-Key")).distinct())
          .singleElement()
          .matches(derived -> derived.matches("[0-9a-f]{64}"));
      for (Received request : requests) {
        assertThat(request.header("Authorization")).contains("idempotency-key");
        assertThat(request.headers().keySet()).noneMatch(name -> name.startsWith("holdfire"));
        assertThat(SigV4.verifies(request, AwsPeer.SECRET)).as("%s", request).isTrue();
        assertThat(SigV4.verifies(request, "another")).isFalse();
      }
    }
  }

  private void assertEachIsSent(int times, Callable<?>... operations) {
    for (Callable<?> operation : operations) {
      aws.server.always(Reply.status(500));
      Throwable error = failedWrite(operation);

      List<Received> requests = aws.server.requests();
      assertThat(aws.takeCount()).as("%s: %s", error, requests).isEqualTo(times);
    }
  }

  private S3Client s3() {
    return aws.client(S3Client.builder().forcePathStyle(true));
  }

  private static SendMessageBatchRequestEntry queued(String deduplicationId) {
    return SendMessageBatchRequestEntry.builder().messageDeduplicationId(deduplicationId).build();
  }

  private static PublishBatchRequestEntry published(String deduplicationId) {
    return PublishBatchRequestEntry.builder().messageDeduplicationId(deduplicationId).build();
  }
}
