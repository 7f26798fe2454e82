package dev.brood.flink;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OperatorAttributes;
import org.apache.flink.streaming.api.operators.OperatorAttributesBuilder;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Picks the operator for the job's execution mode. The choice waits until the task starts, because
 * the mode may still be open while the job is being built.
 */
final class DedupOperatorFactory<T> extends AbstractStreamOperatorFactory<T>
    implements OneInputStreamOperatorFactory<T, T> {
  private static final long serialVersionUID = 1;

  private final EventIds<T> ids;
  private final DedupSettings settings;
  private final TypeInformation<T> eventType;

  DedupOperatorFactory(EventIds<T> ids, DedupSettings settings, TypeInformation<T> eventType) {
    this.ids = ids;
    this.settings = settings;
    this.eventType = eventType;
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // Flink's signature.
  public <O extends StreamOperator<T>> O createStreamOperator(
      StreamOperatorParameters<T> parameters) {
    boolean batch = parameters.getContainingTask().getEnvironment().getJobType() == JobType.BATCH;
    // Flink 1.20 and 2 set an operator up in different ways, and this factory hides them.
    SimpleOperatorFactory<T> factory =
        SimpleOperatorFactory.of(
            batch
                ? new BatchDedupOperator<>(ids, settings, eventType)
                : new StreamingDedupOperator<>(ids, settings, eventType));
    factory.setProcessingTimeService(parameters.getProcessingTimeService());
    return factory.createStreamOperator(parameters);
  }

  /** Spares a batch job Flink's sort by key, since {@link BatchDedupOperator} does its own. */
  @Override
  public OperatorAttributes getOperatorAttributes() {
    return new OperatorAttributesBuilder().setInternalSorterSupported(true).build();
  }

  @Override
  @SuppressWarnings("rawtypes") // Flink's signature.
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
    return DedupOperator.class;
  }
}
