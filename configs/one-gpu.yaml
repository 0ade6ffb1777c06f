# As `gpu-resnet`, but it insists on a GPU, which evaluates self-play too.
preset: gpu-resnet
actors: {device: cuda}
