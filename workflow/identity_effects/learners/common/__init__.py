"""What learners share: training settings, the network's interface, and layers."""
